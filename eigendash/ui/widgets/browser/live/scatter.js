// Faces as points on two or three components, in standard deviations, with thumbnails.

const CLICK = 5; // the most pixels that the pointer may move in a click
const PHOTO = -1; // stands for the visitor's photo where a face's position would

// The setting is the camera: its zoom, its offset across and up, its yaw, its pitch, and 1 for thumbnails.
// The offset is in the plot's own units, so that a link shows the same view on any screen.
function scatter(root, data, setting) {
  const { points, axes, owners, names, palette, chosen, neighbours, probe } = data;
  const solid = axes.length === 3;
  const canvas = make("canvas", { tabindex: 0, role: "img", "aria-label": data.alt, class: "cloud" });
  const tip = make("div", { class: "tip", dir: "auto", hidden: "" });
  const holder = make("div", { class: "wide" }, canvas, tip);
  // Columns of thumbnails: a sample of the faces, and the chosen face with the probe.
  const [atlas, featured] = [data.atlas, data.featured].map((src) => Object.assign(new Image(), { src }));
  Promise.all([atlas.decode(), featured.decode()]).then(() => redraw());
  const point = (i) => points.subarray(i * axes.length, (i + 1) * axes.length);
  const reach = Math.ceil(points.reduce((most, value) => Math.max(most, Math.abs(value)), 1) * 2) / 2;
  let [spots, thumbnails] = [[], []]; // where each point is drawn, and each thumbnail over them
  let [across, up] = [1, 1]; // pixels to a standard deviation
  const inReach = (offset) => Math.max(-reach, Math.min(reach, offset));

  function redraw() {
    const [zoom, , , yaw, pitch, withThumbnails] = setting.numbers;
    const [offsetX, offsetY] = solid ? [0, 0] : setting.numbers.slice(1, 3).map(inReach);
    showFaces.checked = Boolean(withThumbnails);
    const width = holder.clientWidth, height = Math.min(520, Math.max(340, width));
    const plot = pen(canvas, width, height);
    const fit = zoom / reach / (solid ? 2.7 : 2.15);
    [across, up] = [(solid ? Math.min(width, 1.2 * height) : width - 50) * fit, (height - 40) * fit];
    const at = ([x, y, z = 0]) => {
      if (solid) {
        [x, z] = [x * Math.cos(yaw) - z * Math.sin(yaw), x * Math.sin(yaw) + z * Math.cos(yaw)];
        y = y * Math.cos(pitch) - z * Math.sin(pitch);
      }
      return [width / 2 + 20 + (x + offsetX) * across, height / 2 - 16 - (y + offsetY) * up];
    };
    spots = owners.map((_, i) => at(point(i)));

    const radius = owners.length > 3000 ? 1.6 : owners.length > 60 ? 4 : 6;
    const colourOf = (i) => palette[owners[i] % palette.length];
    spots.forEach((spot, i) => mark(plot, spot, radius, colourOf(i), Math.floor(owners[i] / palette.length)));
    for (const i of neighbours) plot.line(spots[chosen] ?? at(probe), spots[i], plot.ink, 1.5, 0.7);

    thumbnails = [];
    plot.imageSmoothingEnabled = !data.sharp;
    const thumbnail = (face, column, slot, longest, colour, frame) => {
      const [x, y] = spots[face] ?? at(probe);
      const [w, h] = [atlas.width, atlas.height / data.thumbnails.length];
      const [dw, dh] = [w, h].map((side) => (side * longest) / Math.max(w, h));
      plot.fillStyle = colour;
      plot.fillRect(x - dw / 2 - frame, y - dh / 2 - frame, dw + 2 * frame, dh + 2 * frame);
      plot.drawImage(column, 0, slot * h, w, h, x - dw / 2, y - dh / 2, dw, dh);
      thumbnails.push({ face, x, y, reachX: dw / 2 + frame, reachY: dh / 2 + frame });
    };
    if (atlas.complete && featured.complete) {
      // Thumbnails keep their distance, so zooming in brings out more of them.
      const [size, taken] = [width < 500 ? 28 : 38, [spots[chosen] ?? at(probe)]];
      if (showFaces.checked) for (const [slot, i] of data.thumbnails.entries()) {
        if (taken.some(([x, y]) => Math.hypot(x - spots[i][0], y - spots[i][1]) < 1.9 * size)) continue;
        taken.push(spots[i]);
        thumbnail(i, atlas, slot, size, colourOf(i), 2);
      }
      if (chosen !== null) thumbnail(chosen, featured, 0, 54, plot.ink, 3);
      if (probe) thumbnail(PHOTO, featured, 1, 54, data.probe_colour, 4);
    }
    (solid ? solidAxes : flatAxes)(plot, at, axes, reach, width, height);
  }

  // The face whose thumbnail is on top at the pointer, or else the nearest point, or null.
  function faceAt({ offsetX, offsetY }) {
    const hit = thumbnails.findLast(({ x, y, reachX, reachY }) => Math.abs(x - offsetX) <= reachX && Math.abs(y - offsetY) <= reachY);
    if (hit) return hit.face;
    let [best, least] = [null, 24];
    spots.forEach(([x, y], i) => {
      const away = Math.hypot(x - offsetX, y - offsetY);
      if (away < least) [best, least] = [i, away];
    });
    return best;
  }

  function move(dx, dy) {
    const [, x, y, yaw, pitch] = setting.numbers;
    if (solid) setting.numbers.splice(3, 2, yaw - dx / 120, pitch + dy / 120);
    else setting.numbers.splice(1, 2, inReach(inReach(x) + dx / across), inReach(inReach(y) - dy / up));
    redraw();
  }

  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = { x: event.clientX, y: event.clientY, far: 0 };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const i = drag ? null : faceAt(event);
    tip.hidden = i === null;
    if (drag) {
      const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
      drag = { x: event.clientX, y: event.clientY, far: drag.far + Math.hypot(dx, dy) };
      if (drag.far >= CLICK) move(dx, dy);
    } else if (i !== null) {
      tip.textContent = i === PHOTO ? say("Your photo") : `${names[owners[i]]}, ${say("face")} ${i + 1}`;
      tip.style.left = `${Math.max(0, Math.min(event.offsetX + 12, holder.clientWidth - tip.offsetWidth))}px`;
      tip.style.top = `${event.offsetY + 12}px`;
    }
  };
  canvas.onpointerup = (event) => {
    if (drag?.far >= CLICK) setting.commit();
    else if (drag && faceAt(event) !== null) setting.send("picked", faceAt(event));
    drag = null;
  };
  canvas.onpointercancel = canvas.onpointerleave = () => ([drag, tip.hidden] = [null, true]);
  canvas.onkeydown = (event) => {
    const step = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }[event.key];
    if (step) event.preventDefault(), move(...step);
  };
  canvas.onkeyup = () => setting.commit();

  const camera = (text, change) => settingButton(text, setting, change, redraw);
  const zoomBy = (factor) => ([zoom, ...rest]) => [Math.min(30, Math.max(0.5, zoom * factor)), ...rest];
  const showFaces = make("input", { type: "checkbox" });
  showFaces.onchange = () => {
    setting.numbers[5] = Number(showFaces.checked);
    setting.commit();
    redraw();
  };
  root.append(holder, make("div", { class: "buttons wide" },
    camera("Zoom in", zoomBy(1.5)), camera("Zoom out", zoomBy(1 / 1.5)), camera("Reset", () => [...data.home]),
    saveButton(data, canvas), make("label", {}, showFaces, "Thumbnails"),
    make("small", {}, `Click a face to choose it. Drag, or use the arrow keys, to ${solid ? "turn" : "move"}.`)));
  return redraw;
}

// Once the colours run out, the shape changes.
function mark(plot, [x, y], radius, colour, shape) {
  plot.fillStyle = colour;
  if (radius < 2) return plot.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  const [corners, phase] = [[16, 0], [4, 0.5], [3, 0.5], [4, 0], [3, 0]][shape % 5];
  const far = radius * (corners < 5 ? 1.3 : 1);
  plot.beginPath();
  for (let i = 0; i < corners; i++) {
    const angle = (2 * Math.PI * (i + phase)) / corners;
    plot.lineTo(x + far * Math.sin(angle), y + far * Math.cos(angle));
  }
  plot.fill();
}

function flatAxes(plot, at, axes, reach, width, height) {
  plot.fillStyle = getComputedStyle(plot.canvas).getPropertyValue("--st-background-color");
  plot.fillRect(0, 0, 42, height);
  plot.fillRect(0, height - 38, width, 38);
  for (let level = -Math.floor(reach); level <= reach; level++) {
    const [x, y] = at([level, level]), text = String(level).replace("-", "−"), alpha = level ? 0.07 : 0.25;
    if (x > 46) plot.line([x, 0], [x, height - 38], plot.ink, 1, alpha), plot.label(text, [x, height - 28]);
    if (y < height - 42) plot.line([42, y], [width, y], plot.ink, 1, alpha), plot.label(text, [36, y], "right");
  }
  plot.label(`${axes[0]} (standard deviations)`, [width / 2 + 20, height - 9]);
  plot.rotate(-Math.PI / 2);
  plot.label(`${axes[1]} (standard deviations)`, [19 - height / 2, 8]);
}

function solidAxes(plot, at, axes, reach, width, height) {
  axes.forEach((name, i) => {
    const along = (level) => at([0, 1, 2].map((j) => (j === i ? level : 0)));
    plot.line(along(-reach), along(reach), plot.ink, 1, 0.5);
    for (let level = -Math.floor(reach); level <= reach; level++) plot.dot(along(level), 2, plot.ink);
    plot.label(name, along(1.15 * reach));
  });
  plot.label("Marks on the axes are one standard deviation apart.", [width / 2, height - 9]);
}
