// Faces of two pixels, and an axis to turn among them.

function axis(root, data, setting) {
  const { points, mean, covariance, best, pair, colours } = data;
  const [[xx, xy], [, yy]] = covariance;
  const centred = points.map(([x, y]) => [x - mean[0], y - mean[1]]);
  const reach = 1.1 * Math.max(1, ...centred.map((point) => Math.hypot(...point)));
  const canvas = make("canvas", { role: "img", "aria-label": "Each face as a point, projected onto an axis" });
  const holder = make("div", { class: "plot" }, canvas);
  const [along, across] = [0, 1].map(() => make("meter", { max: xx + yy || 1, "aria-hidden": "true" }));
  const [alongText, acrossText, total, product, distance] = [0, 0, 0, 0, 0].map(() => make("p"));
  const control = slider("Turn the axis", 0, 180, 1, setting, 0, redraw);
  const whole = (value) => Math.round(value).toLocaleString("en").replace("-", "−");

  function redraw() {
    const [degrees] = setting.numbers;
    const [c, s] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const turned = ([x, y]) => [x * c + y * s, y * c - x * s];
    const side = holder.clientWidth, half = (side - 44) / 2;
    const plot = pen(canvas, side, side);
    const at = ([x, y]) => [44 + half + (x * half) / reach, half - (y * half) / reach];
    const onAxis = (weight) => at([weight * c, weight * s]);

    for (let level = 0; level <= 250; level += 50) {
      const [x, y] = at([level - mean[0], level - mean[1]]);
      if (x > 44 && x < side - 10) plot.line([x, 0], [x, 2 * half], plot.ink, 1, 0.1), plot.label(level, [x, 2 * half + 12]);
      if (y > 6 && y < 2 * half) plot.line([44, y], [side, y], plot.ink, 1, 0.1), plot.label(level, [40, y], "right");
    }
    plot.label("Pixel 1 (grey level)", [44 + half, side - 10]);
    plot.rotate(-Math.PI / 2);
    plot.label("Pixel 2 (grey level)", [-half, 8]);
    plot.rotate(Math.PI / 2);
    for (const point of centred) plot.line(at(point), onAxis(turned(point)[0]), plot.ink, 1, 0.08);
    for (const point of centred) plot.dot(at(point), 2.5, colours.points);
    plot.line(onAxis(-reach), onAxis(reach), colours.axis, 2);
    for (const point of centred) plot.dot(onAxis(turned(point)[0]), 2, colours.axis);
    const [a, b] = pair.map((i) => centred[i]);
    plot.line(at(a), onAxis(turned(a)[0]), colours.pair, 2);
    [a, b].forEach((point, i) => {
      plot.dot(at(point), 9, colours.pair);
      plot.label("AB"[i], at(point));
    });

    const variance = c * c * xx + 2 * c * s * xy + s * s * yy;
    [along.value, across.value] = [variance, xx + yy - variance];
    control.show(`${Math.round(degrees)}°`);
    alongText.textContent = `Variance along the axis: ${whole(variance)}`;
    acrossText.textContent = `Variance across it: ${whole(xx + yy - variance)}`;
    total.textContent = `Together they are ${whole(xx + yy)} at every angle.`;
    product.textContent = `${say("Face")} A's weight is a dot product of its offset from the mean with the axis: `
      + `(${signed(a[0], 0)} × ${signed(c, 2)}) + (${signed(a[1], 0)} × ${signed(s, 2)}) = ${signed(turned(a)[0], 0)}.`;
    const gap = turned([b[0] - a[0], b[1] - a[1]]).map(Math.abs);
    distance.textContent = `A and B are ${whole(gap[0])} apart along the axis and ${whole(gap[1])} across it. `
      + `Turning keeps their distance: ${Math.hypot(...gap).toFixed(1)}.`;
  }

  const buttons = [settingButton("Go to the best axis", setting, () => [best], redraw), playButton(control.input)];
  root.append(holder, make("div", { class: "panel" }, control.node,
    make("div", { class: "buttons" }, ...buttons, saveButton(data, canvas)),
    alongText, along, acrossText, across, total, product, distance));
  return redraw;
}
