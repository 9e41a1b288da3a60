// A face as a base plus weighted layers, redrawn while a slider moves.

// Adds the figures to `root`. Returns the panel beside them, a Save button and `paint`.
function layeredFace(root, data) {
  const { width, height, base } = data;
  const style = data.sharp ? "face sharp" : "face";
  const canvas = make("canvas", { width, height, class: style, role: "img", "aria-label": data.alt });
  const context = canvas.getContext("2d");
  const image = context.createImageData(width, height);
  const [sum, size, drawn] = [Float64Array.from(base), base.length, []];
  const channels = size / (width * height); // 1 for grey, or 3 for colour

  // Only the layers whose weight has changed are added again.
  function paint(weights, layerAt = (number) => [data, number]) {
    weights.forEach((weight, number) => {
      const [batch, place] = layerAt(number);
      if (!batch) return;
      const [change, pixels] = [(weight - (drawn[number] ?? 0)) * batch.units[place], batch.layers];
      if (change) for (let i = 0, j = place * size; i < size; i++, j++) sum[i] += change * pixels[j];
      drawn[number] = weight;
    });
    for (let i = 0, j = 0; i < size; i += channels, j += 4) {
      for (let c = 0; c < 3; c++) image.data[j + c] = sum[i + (c % channels)]; // only the picture is clipped
      image.data[j + 3] = 255;
    }
    context.putImageData(image, 0, 0);
  }

  const figure = (picture, caption) => make("figure", {}, picture, make("figcaption", { dir: "auto" }, caption));
  const still = (shown) => (shown ? [figure(make("img", { src: shown.url, alt: shown.caption, class: style }), shown.caption)] : []);
  const panel = make("div", { class: "panel" });
  root.append(make("div", { class: "faces" }, ...still(data.before), figure(canvas, data.caption), ...still(data.after)), panel);
  return { panel, paint, save: saveButton(data, canvas) };
}

function rebuild(root, data, setting) {
  const { weights, errors, usual, colour, batch_size: batchSize } = data;
  const { panel, paint, save } = layeredFace(root, data);
  const layerAt = (number) => [batches.get(`${data.batches} ${Math.floor(number / batchSize)}`), number % batchSize];
  const control = slider("Eigenfaces, k", 1, weights.length, 1, setting, 0, redraw);
  const [error, curve] = [make("strong"), make("canvas", { "aria-hidden": "true" })];
  let requested = 0; // the last batch that the server was asked for

  function redraw() {
    const [k] = setting.numbers;
    const [batch, loaded] = [Math.floor((k - 1) / batchSize), Boolean(layerAt(k - 1)[0])];
    // The server sends the eigenfaces up to the k that it knows of.
    if (!loaded && batch !== requested) setting.commit();
    requested = batch;
    paint(weights.map((weight, i) => (i < k ? weight : 0)), layerAt);
    root.setAttribute("aria-busy", !loaded);
    control.show(`k = ${k}`);
    error.textContent = `Error: ${errors[k].toFixed(1)} ${data.unit}`;

    const [right, bottom] = [panel.clientWidth - 8, 104];
    const chart = pen(curve, right + 8, bottom + 22);
    const highest = Math.max(errors[0], usual?.[0] ?? 0) || 1;
    const at = (i, of = errors) => [8 + ((right - 8) * i) / weights.length, bottom - (96 * of[i]) / highest];
    if (usual) {
      for (let i = 1; i < usual.length; i++) chart.line(at(i - 1, usual), at(i, usual), chart.ink, 1.5, 0.5);
      chart.label(`In grey, the set's own faces: ${usual[k].toFixed(1)}`, [right, 8], "right");
    }
    chart.line([8, bottom], [right, bottom], chart.ink, 1, 0.3);
    for (let i = 1; i < errors.length; i++) chart.line(at(i - 1), at(i), colour, 2, i > k ? 0.3 : 1);
    chart.dot(at(k), 5, colour);
    chart.label("0", [8, bottom + 12]);
    chart.label("Error against eigenfaces used", [right / 2, bottom + 12]);
    chart.label(weights.length, [right, bottom + 12], "right");
  }
  panel.append(error, curve, control.node, make("div", { class: "buttons" }, playButton(control.input, 3), save));
  return redraw;
}

// The setting holds a number for each slider there can be, and last the percentage of the detail.
function mixer(root, data, setting) {
  const { deviations, face, detail } = data;
  const { panel, paint, save } = layeredFace(root, data);
  const last = setting.numbers.length - 1;
  const controls = deviations.map((_, i) => slider(`Eigenface ${i + 1}`, -3, 3, 0.1, setting, i, redraw, i + 1));
  const detailControl = slider(detail, 0, 100, 1, setting, last, redraw);
  detailControl.node.classList.add("whole-line");

  function redraw() {
    const { numbers } = setting;
    paint([...deviations.map((deviation, i) => numbers[i] * deviation), numbers[last] / 100]);
    controls.forEach(({ input, show }, i) => {
      input.max = Math.max(input.max, Math.ceil(Math.abs(numbers[i])));
      input.min = -input.max;
      show(`${signed(numbers[i], 1)} σ`);
    });
    detailControl.show(`${numbers[last]} %`);
  }
  const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  const preset = (text, valueOf, percent) =>
    settingButton(text, setting, (numbers) => numbers.map((_, i) => (i === last ? percent : valueOf(i))), redraw);
  panel.append(
    make("div", { class: "sliders" }, ...controls.map((control) => control.node), detail ? detailControl.node : ""),
    make("div", { class: "buttons" },
      preset(data.origin, () => 0, 0),
      preset("Chosen face", (i) => face[i] ?? 0, 100),
      preset("Random face", () => Math.max(-3, Math.min(3, normal())), 0),
      save),
  );
  return redraw;
}

function morph(root, data, setting) {
  const { panel, paint, save } = layeredFace(root, data);
  const control = slider("Position", 0, 100, 1, setting, 0, redraw);
  function redraw() {
    const [percent] = setting.numbers;
    paint([percent / 100]);
    control.show(`${percent} %`);
  }
  panel.append(control.node, make("div", { class: "buttons" }, playButton(control.input, 1, 3), save));
  return redraw;
}
