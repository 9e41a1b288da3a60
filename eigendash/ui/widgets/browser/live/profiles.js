// The weights of a few faces as lines, or of one as bars. A Plotly chart would double the tab's time.

function profiles(root, data) {
  const { groups, axis_name: axisName, weight_name: weightName, alt } = data;
  const reach = Math.max(...groups.flatMap((group) => group.lines.flat()).map(Math.abs)) || 1;
  const step = Number((reach / 3).toPrecision(1));
  const steps = Math.ceil(reach / step);
  const ticks = Array.from({ length: 2 * steps + 1 }, (_, i) => (i - steps) * step);
  const canvas = make("canvas", { role: "img", "aria-label": alt });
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
    const pitch = (width - left) / length;
    const every = [1, 5, 10, 50, 100, 500].find((count) => count * pitch > 12 * String(length).length) ?? length;
    for (let number = every; number <= length; number += every) plot.label(number, [at(number - 1, 0)[0], bottom + 14]);
    canvas.onpointermove = ({ offsetX }) => {
      const i = Math.max(0, Math.min(length - 1, Math.floor((offsetX - left) / pitch)));
      canvas.title = say(`${axisName} ${i + 1}: ${signed(groups[0].lines[0][i], reach < 10 ? 3 : 1)}`);
    };
    for (const { lines, colour, thickness, dash = [], as_bars: asBars } of [...groups].reverse()) {
      plot.setLineDash(dash);
      for (const line of lines) line.forEach((weight, i) => {
        if (asBars) return plot.line(at(i, 0), at(i, weight), colour, 0.8 * pitch);
        if (i) plot.line(at(i - 1, line[i - 1]), at(i, weight), colour, thickness);
        plot.dot(at(i, weight), thickness + 1, colour);
      });
    }
    plot.label(`${axisName} (number)`, [(left + width) / 2, bottom + 34]);
    plot.rotate(-Math.PI / 2);
    plot.label(weightName, [-bottom / 2, 8]);
  }
  root.append(holder, saveButton(data, canvas));
  return redraw;
}
