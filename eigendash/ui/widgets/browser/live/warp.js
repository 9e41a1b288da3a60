// Faces that are warped while a slider moves. This follows appearance/warping.py. A flow holds a
// displacement across and down for each point of a coarse grid, as a share of the longer side.

const MESH_SIDE = 440;

// Adds `weight` times the picture, warped by the flow, to `sum`. All three are {values, rows, columns}.
function addWarped(sum, picture, flow, weight) {
  const { values, rows, columns } = picture;
  const channels = values.length / (rows * columns);
  const longer = Math.max(rows, columns);
  const mirrored = (at, length) => Math.max(0, Math.min(length - 1, at < 0 ? -1 - at : at > length - 1 ? 2 * length - 1 - at : at));
  for (let point = 0, out = 0; point < rows * columns; point++) {
    const x = mirrored((point % columns) + longer * flow.values[2 * point], columns);
    const y = mirrored(Math.floor(point / columns) + longer * flow.values[2 * point + 1], rows);
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const across = x - left, down = y - top;
    const right = across ? channels : 0, below = down ? channels * columns : 0;
    for (let at = (top * columns + left) * channels, end = at + channels; at < end; at++) {
      const upper = values[at] + across * (values[at + right] - values[at]);
      const lower = values[at + below] + across * (values[at + below + right] - values[at + below]);
      sum.values[out++] += weight * (upper + down * (lower - upper));
    }
  }
  return sum;
}

// The weighted sum of some [weight, picture or flow] terms.
function weighted(...terms) {
  const sum = new Float32Array(terms[0][1].values.length);
  for (const [weight, { values }] of terms) if (weight) for (let i = 0; i < sum.length; i++) sum[i] += weight * values[i];
  return { ...terms[0][1], values: sum };
}

const chained = (first, second) => addWarped(weighted([1, first]), second, first, 1);

function inverted(flow) {
  let back = weighted([-1, flow]);
  for (let step = 0; step < 12; step++) back = weighted([1, back], [-0.6, chained(back, flow)]);
  return back;
}

// The flow at every pixel of a picture.
function atPixels(flow, { rows, columns }) {
  const between = (length, points) => Array.from({ length }, (_, i) => Math.max(0, Math.min(points - 1, ((i + 0.5) * points) / length - 0.5)));
  const [values, grid, xs] = [new Float32Array(2 * rows * columns), flow.values, between(columns, flow.columns)];
  let out = 0;
  for (const y of between(rows, flow.rows)) {
    const upper = 2 * flow.columns * Math.floor(y), lower = 2 * flow.columns * Math.ceil(y), down = y % 1;
    for (const x of xs) {
      for (let axis = 0, across = x % 1; axis < 2; axis++) {
        const left = 2 * Math.floor(x) + axis, right = 2 * Math.ceil(x) + axis;
        values[out++] = (1 - down) * ((1 - across) * grid[upper + left] + across * grid[upper + right])
          + down * ((1 - across) * grid[lower + left] + across * grid[lower + right]);
      }
    }
  }
  return { values, rows, columns };
}

// Warps each [weight, picture, its own shape] to `shape`, and adds them. A texture has no own shape.
function blended(shape, ...layers) {
  const [back, sum] = [inverted(shape), weighted([0, layers[0][1]])];
  for (const [weight, picture, own] of layers) {
    if (weight) addWarped(sum, picture, atPixels(own ? chained(back, own) : back, picture), weight);
  }
  return sum;
}

// A captioned canvas, whose `show` takes grey or RGB values.
function faceScreen({ width, height, sharp }, caption) {
  const canvas = make("canvas", { width, height, class: sharp ? "face sharp" : "face", role: "img", "aria-label": caption });
  const context = canvas.getContext("2d");
  const image = context.createImageData(width, height);
  function show({ values }) {
    const channels = values.length / (width * height), next = channels === 3 ? 1 : 0;
    for (let i = 0, j = 0; i < values.length; i += channels, j += 4) {
      image.data[j] = values[i];
      image.data[j + 1] = values[i + next];
      image.data[j + 2] = values[i + 2 * next];
      image.data[j + 3] = 255;
    }
    context.putImageData(image, 0, 0);
  }
  return { canvas, show, node: make("figure", {}, canvas, make("figcaption", { dir: "auto" }, caption)) };
}

// Lays out a screen for each caption. Returns them, the panel for the sliders, and a function that
// calls `draw(pictures, flows)` once those have arrived.
function warpedFaces(root, data) {
  const screens = data.captions.map((caption) => faceScreen(data, caption));
  const panel = make("div", { class: "panel" });
  root.append(make("div", { class: screens.length > 2 ? "faces warped" : "faces large" }, ...screens.map(({ node }) => node)), panel);
  const stack = (values, rows, columns, count) => Array.from({ length: count }, (_, i) => {
    const size = values.length / count;
    return { values: values.subarray(i * size, (i + 1) * size), rows, columns };
  });
  function drawing(draw) {
    const batch = batches.get(data.batches);
    root.setAttribute("aria-busy", !batch);
    if (!batch) return;
    batch.pictures ??= stack(batch.layers, data.height, data.width, batch.units.length)
      .map((layer, i) => ({ ...layer, values: Float32Array.from(layer.values, (v) => v * batch.units[i] + batch.offsets[i]) }));
    draw(batch.pictures, stack(batch.flows, ...batch.grid));
  }
  return { screens, panel, drawing };
}

function trueMorph(root, data, setting) {
  const { screens: [start, fade, middle, end], panel, drawing } = warpedFaces(root, data);
  const control = slider("Position", 0, 100, 1, setting, 0, redraw);
  function redraw() {
    const t = setting.numbers[0] / 100;
    control.show(`${setting.numbers[0]} %`);
    drawing(([a, b], [shapeA, shapeB]) => {
      start.show(a);
      end.show(b);
      fade.show(weighted([1 - t, a], [t, b]));
      middle.show(blended(weighted([1 - t, shapeA], [t, shapeB]), [1 - t, a, shapeA], [t, b, shapeB]));
    });
  }
  panel.append(control.node, make("div", { class: "buttons" }, playButton(control.input, 1, 3), saveButton(data, middle.canvas)));
  return redraw;
}

function direction(root, data, setting) {
  const { screens: [before, after], panel, drawing } = warpedFaces(root, data);
  const control = slider("Amount", -data.most, data.most, 5, setting, 0, redraw);
  const textureControl = slider("Of its texture", 0, 100, 5, setting, 1, redraw);
  function redraw() {
    const [amount, share] = setting.numbers.map((percent) => percent / 100);
    textureControl.show(`${setting.numbers[1]} %`);
    control.show(`${signed(setting.numbers[0], 0)} %`);
    drawing(([face, texture], [own, shape]) => {
      before.show(face);
      after.show(blended(weighted([1, own], [amount, shape]), [1, face, own], [amount * share, texture]));
    });
  }
  panel.append(control.node, textureControl.node, make("div", { class: "buttons" }, playButton(control.input, 1, 2), saveButton(data, after.canvas)));
  return redraw;
}

// The setting holds, for shape and then for texture, the percentage of the face's own and a number
// of standard deviations for each mode.
function modes(root, data, setting) {
  const { screens: [mesh, flat, whole], panel, drawing } = warpedFaces(root, data);
  // The mesh needs more pixels than a small face has.
  const fine = make("canvas", { width: MESH_SIDE, height: Math.ceil((MESH_SIDE * data.height) / data.width), class: "face", role: "img", "aria-label": data.captions[0] });
  mesh.canvas.replaceWith(fine);
  const half = setting.numbers.length / 2;
  const columns = ["Shape", "Texture"].map((name, side) => [
    slider(`Own ${name.toLowerCase()}`, 0, 200, 5, setting, side * half, redraw),
    ...Array.from({ length: data.counts[side] }, (_, i) => slider(`${name} ${i + 1}`, -3, 3, 0.1, setting, side * half + i + 1, redraw)),
  ]);
  function redraw() {
    const [ofShape, ofTexture] = [setting.numbers.slice(0, half), setting.numbers.slice(half)];
    [ofShape, ofTexture].forEach((numbers, side) =>
      columns[side].forEach(({ show }, i) => show(i ? `${signed(numbers[i], 1)} σ` : `${numbers[0]} %`)));
    drawing(([face, mean, ...textureModes], [own, ...shapeModes]) => {
      const shape = weighted([ofShape[0] / 100, own], ...shapeModes.map((mode, i) => [ofShape[i + 1], mode]));
      const share = ofTexture[0] / 100;
      const added = weighted([1 - share, mean], ...textureModes.map((mode, i) => [ofTexture[i + 1], mode]));
      whole.show(blended(shape, [share, face, own], [1, added]));
      flat.show(addWarped(added, face, atPixels(own, face), share));
      mesh.show(blended(shape, [1, mean]));
      drawMesh(fine, shape, mesh.canvas, data);
    });
  }
  const reset = settingButton("Reset", setting, (numbers) => numbers.map((_, i) => (i % half ? 0 : 100)), redraw);
  panel.append(
    make("div", { class: "columns" }, ...columns.map((column) => make("div", {}, ...column.map(({ node }) => node)))),
    make("div", { class: "buttons" }, reset, saveButton(data, whole.canvas)),
  );
  return redraw;
}

// Shows a shape as the mean face in that shape, under a square mesh that is bent with it.
function drawMesh(canvas, { values, rows, columns }, face, { colour, sharp }) {
  const [context, { width, height }] = [canvas.getContext("2d"), canvas];
  const longer = Math.max(width, height);
  const at = (row, column) => [
    ((column + 0.5) * width) / columns + longer * values[2 * (row * columns + column)],
    ((row + 0.5) * height) / rows + longer * values[2 * (row * columns + column) + 1],
  ];
  Object.assign(context, { strokeStyle: colour, lineWidth: 1.5, imageSmoothingEnabled: !sharp });
  context.drawImage(face, 0, 0, width, height);
  context.beginPath();
  for (let row = 1; row < rows; row += 4) for (let i = 0; i < columns; i++) context[i ? "lineTo" : "moveTo"](...at(row, i));
  for (let column = 1; column < columns; column += 4) for (let i = 0; i < rows; i++) context[i ? "lineTo" : "moveTo"](...at(i, column));
  context.stroke();
}
