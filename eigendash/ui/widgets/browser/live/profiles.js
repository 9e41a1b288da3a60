// The first weights of a few faces, each as a line. A Plotly chart would double the tab's time.

function profiles(root, data) {
  const { groups, axis_name: axisName } = data;
  const reach = Math.max(...groups.flatMap((group) => group.lines.flat()).map(Math.abs)) || 1;
  const step = Number((reach / 3).toPrecision(1));
  const steps = Math.ceil(reach / step);
  const ticks = Array.from({ length: 2 * steps + 1 }, (_, i) => (i - steps) * step);
  const canvas = make("canvas", { role: "img", "aria-label": "The first weights of each face, as lines" });
  const holder = make("div", { class: "wide" }, canvas);
  const length = groups[0].lines[0].length;

  function redraw() {
    const [width, left, top, bottom] = [holder.clientWidth, 70, 12, 270];
    const plot = pen(canvas, width, bottom + 44);
    const at = (i, weight) => [
      left + ((width - left) * (i + 0.5)) / length,
      bottom - ((bottom - top) * (weight - ticks[0])) / (ticks.at(-1) - ticks[0]),
    ];
    for (const tick of ticks) {
      const [, y] = at(0, tick);
      plot.line([left, y], [width, y], plot.ink, 1, tick ? 0.1 : 0.35);
      plot.label(tick.toLocaleString("en", { maximumSignificantDigits: 3 }).replace("-", "−"), [left - 6, y], "right");
    }
    for (let i = 0; i < length; i++) plot.label(i + 1, [at(i, 0)[0], bottom + 14]);
    for (const { lines, colour, thickness, dash } of [...groups].reverse()) {
      plot.setLineDash(dash);
      for (const line of lines) line.forEach((weight, i) => {
        if (i) plot.line(at(i - 1, line[i - 1]), at(i, weight), colour, thickness);
        plot.dot(at(i, weight), thickness + 1, colour);
      });
    }
    plot.label(`${axisName} (number)`, [(left + width) / 2, bottom + 34]);
    plot.rotate(-Math.PI / 2);
    plot.label("Weight", [-bottom / 2, 8]);
  }
  root.append(holder, saveButton(data, canvas));
  return redraw;
}
