// The camera's picture, projected onto the eigenfaces and rebuilt. No frame leaves the browser.

const GUIDE_SHARE = 0.7; // of the camera's picture, taken up by the frame of a face

// The middle part of the video that has the faces' proportions, as [x, y, width, height].
function guideIn({ videoWidth, videoHeight }, { width, height }) {
  const scale = GUIDE_SHARE * Math.min(videoWidth / width, videoHeight / height);
  return [(videoWidth - scale * width) / 2, (videoHeight - scale * height) / 2, scale * width, scale * height];
}

// Returns the weights of a face on some [units, levels] eigenfaces, and the face that they rebuild.
function projected(face, eigenfaces, { base, precision }) {
  const centred = face.map((value, i) => (value - base[i]) * precision[i]);
  const rebuilt = Float32Array.from(base);
  const weights = eigenfaces.map(([unit, levels]) => {
    let dot = 0, length = 0; // rounding and shrinking leave an eigenface not quite of unit length
    for (let i = 0; i < levels.length; i++) {
      dot += levels[i] * centred[i];
      length += levels[i] * levels[i] * precision[i];
    }
    const share = dot / (length || 1);
    for (let i = 0; i < levels.length; i++) rebuilt[i] += share * levels[i];
    return share / unit;
  });
  return { weights, rebuilt };
}

function camera(root, data, setting) {
  const { width, height, base, deviations, batch_size: batchSize } = data;
  const video = (root.video ??= Object.assign(make("video"), { muted: true, playsInline: true }));
  const view = make("canvas", { width: 480, height: 360, class: "face", role: "img", "aria-label": "The camera, with a guide for the face" });
  const [you, result] = [faceScreen(data, "Your picture"), faceScreen(data, "Rebuilt from its weights")];
  const [headline, bars, status] = [make("strong"), make("canvas", { "aria-hidden": "true" }), make("p", { role: "status" })];
  const control = slider("Eigenfaces, k", 1, deviations.length, 1, setting, 0, redraw);
  const toggle = button("", () => (video.srcObject ? stop() : start()));
  const panel = make("div", { class: "panel" }, make("div", { class: "buttons" }, toggle, saveButton(data, result.canvas), status), headline, bars, control.node);
  const guided = make("figure", { class: "camera" }, view, make("figcaption", {}, "Fit your face to the guide"));
  root.append(make("div", { class: "faces mirrored" }, guided, you.node, result.node), panel);
  const cropper = make("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  cropper.imageSmoothingQuality = "high";
  let requested = 0; // the last batch that the server was asked for

  async function start() {
    toggle.disabled = true;
    try {
      if (!navigator.mediaDevices) throw new Error("A browser offers it only on https or localhost.");
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user" } });
      // Streamlit gives no sure sign that a component has gone, and the camera must not stay on.
      const watch = setInterval(() => {
        if (root.isConnected && video.srcObject === stream) return;
        stream.getTracks().forEach((track) => track.stop());
        clearInterval(watch);
      }, 200);
      [video.srcObject, status.textContent] = [stream, ""];
      await video.play();
      const next = () => {
        if (video.srcObject !== stream) return;
        root.redraw();
        video.requestVideoFrameCallback(next);
      };
      next();
    } catch (error) {
      status.textContent = `The camera could not be started. ${error.message}`;
    }
    toggle.disabled = false;
  }

  function stop() {
    video.srcObject = null;
    redraw();
  }

  function grab() {
    cropper.drawImage(video, ...guideIn(video, data), 0, 0, width, height);
    const rgba = cropper.getImageData(0, 0, width, height).data;
    return base.length > width * height
      ? base.map((_, i) => rgba[i + Math.floor(i / 3)])
      : base.map((_, i) => 0.299 * rgba[4 * i] + 0.587 * rgba[4 * i + 1] + 0.114 * rgba[4 * i + 2]);
  }

  function drawGuide(isOn) {
    const source = isOn ? video : { videoWidth: 640, videoHeight: 480 };
    [view.width, view.height] = [source.videoWidth, source.videoHeight];
    const [context, [left, top, across, down]] = [view.getContext("2d"), guideIn(source, data)];
    if (isOn) context.drawImage(video, 0, 0);
    context.fillStyle = "#0008";
    context.rect(0, 0, view.width, view.height);
    context.rect(left, top, across, down);
    context.fill("evenodd");
    const [x, y, size] = [left + data.guide[0] * across, top + data.guide[1] * down, data.guide[2] * down];
    Object.assign(context, { strokeStyle: data.colour, lineWidth: view.height / 120 });
    for (const [sideways, below, wide, tall] of [[0, -0.04, 0.41, 0.56], [-0.19, -0.12, 0.08, 0.04], [0.19, -0.12, 0.08, 0.04]]) {
      context.beginPath();
      context.ellipse(x + sideways * size, y + below * size, wide * size, tall * size, 0, 0, 7);
      context.stroke();
    }
  }

  function drawBars(weights) {
    const [right, middle] = [panel.clientWidth, 50];
    const [chart, step] = [pen(bars, right, 2 * middle + 20), right / weights.length];
    chart.line([0, middle], [right, middle], chart.ink, 1, 0.3);
    weights.forEach((weight, i) => {
      const [x, rise] = [(i + 0.5) * step, (middle / 4) * Math.max(-4, Math.min(4, weight / deviations[i]))];
      chart.line([x, middle], [x, middle - rise], data.colour, Math.min(0.75 * step, 24));
    });
    chart.label("Weight on each eigenface, from −4 σ to +4 σ", [right / 2, 2 * middle + 10]);
  }

  function redraw() {
    const [k] = setting.numbers;
    const eigenfaces = [];
    for (let i = 0, batch; i < k && (batch = batches.get(`${data.batches} ${Math.floor(i / batchSize)}`)); i++) {
      const place = i % batchSize;
      eigenfaces.push([batch.units[place], batch.layers.subarray(place * base.length, (place + 1) * base.length)]);
    }
    // The server sends the eigenfaces up to the k that it knows of.
    const needed = Math.floor((k - 1) / batchSize);
    if (eigenfaces.length < k && needed !== requested) setting.commit();
    requested = needed;
    root.setAttribute("aria-busy", eigenfaces.length < k);

    const isOn = Boolean(video.srcObject && video.videoWidth);
    const face = isOn ? grab() : base;
    const { weights, rebuilt } = projected(face, eigenfaces, data);
    you.show({ values: face });
    result.show({ values: rebuilt });
    drawGuide(isOn);
    drawBars(weights);
    control.show(`k = ${k}`);
    const leading = weights.slice(0, 4).map((weight) => signed(weight, 0)).join(", ") + (k > 4 ? ", …" : "");
    headline.textContent = `You in ${k} number${k > 1 ? "s" : ""}${isOn ? `: ${leading}` : ""}`;
    const action = video.srcObject ? "Stop the camera" : "Start the camera";
    if (toggle.textContent !== action) toggle.textContent = action; // a new text node would swallow a click
  }
  return redraw;
}
