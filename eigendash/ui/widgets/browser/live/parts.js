// The controls and the drawing surface that the live pictures share.

// Text about faces in the words for what is on show, as ui/widgets/wording.py gives them.
let words = {};
const say = (text) => String(text).replace(/[a-z]+/gi, (word) => {
  const other = Object.hasOwn(words, word.toLowerCase()) ? words[word.toLowerCase()] : word;
  return /^[A-Z]/.test(word) ? other[0].toUpperCase() + other.slice(1) : other;
});

function make(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, name === "aria-label" || name === "alt" ? say(value) : value);
  }
  node.append(...children.map((child) => (typeof child === "string" ? say(child) : child))); // as text, never markup
  return node;
}

const button = (text, onclick, more = {}) => make("button", { type: "button", onclick, ...more }, text);

const signed = (value, digits) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);

// A slider for one of a setting's numbers. It redraws while it moves, and commits when it is let go.
function slider(label, min, max, step, setting, index, redraw, shortLabel = label) {
  const input = make("input", { type: "range", min, max, step, "aria-label": label });
  const output = make("output", { "aria-hidden": "true" });
  let keyIsHeld = false;
  input.oninput = () => {
    setting.numbers[index] = input.valueAsNumber;
    redraw();
  };
  input.onchange = () => keyIsHeld || setting.commit();
  input.addEventListener("keydown", (event) => (keyIsHeld = event.repeat));
  input.addEventListener("keyup", () => {
    if (keyIsHeld) setting.commit();
    keyIsHeld = false;
  });
  const show = (text) => {
    input.value = setting.numbers[index];
    input.setAttribute("aria-valuetext", text);
    output.textContent = text;
  };
  const name = make("span", { "data-short": shortLabel }, make("span", {}, label));
  return { node: make("label", {}, name, input, output), input, show };
}

// A button that replaces a setting's numbers by the result of `change`.
const settingButton = (text, setting, change, redraw) => button(text, () => {
  setting.numbers = change(setting.numbers);
  setting.commit();
  redraw();
});

// A button that sweeps a slider from one end to the other, slowly at first if `ease` is above 1.
function playButton(input, ease = 1, seconds = 6) {
  let started = null;
  const stop = () => {
    if (started !== null) input.onchange();
    [started, node.textContent] = [null, "▶ Play"];
  };
  const frame = (now) => {
    if (started === null || !node.isConnected) return;
    const done = Math.min(1, Math.max(0, now - started) / 1000 / seconds);
    input.value = input.max * done ** ease;
    input.oninput();
    done < 1 ? requestAnimationFrame(frame) : stop();
  };
  const node = button("▶ Play", () => {
    if (started !== null) return stop();
    [started, node.textContent] = [performance.now(), "■ Stop"];
    requestAnimationFrame(frame);
  });
  input.onpointerdown = input.onkeydown = stop;
  return node;
}

// A button that saves a canvas, or nothing if the faces on show may not be handed out.
function saveButton({ saves, kind }, canvas) {
  const save = () => make("a", { href: canvas.toDataURL(), download: `${kind}.png` }).click();
  return saves ? button("Save picture", save) : "";
}

// The drawing context of a cleared canvas of this size in CSS pixels, as sharp as the screen allows.
function pen(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `12px ${style.fontFamily}`;
  context.fillStyle = style.getPropertyValue("--st-background-color");
  context.fillRect(0, 0, width, height);
  context.ink = context.fillStyle = context.strokeStyle = style.color;
  context.line = (from, to, colour, thickness = 1, alpha = 1) => {
    Object.assign(context, { strokeStyle: colour, lineWidth: thickness, globalAlpha: alpha });
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
    context.globalAlpha = 1;
  };
  context.dot = (at, radius, colour) => {
    context.fillStyle = colour;
    context.beginPath();
    context.arc(...at, radius, 0, 7);
    context.fill();
  };
  context.label = (text, at, textAlign = "center") => {
    Object.assign(context, { fillStyle: context.ink, textAlign, textBaseline: "middle" });
    context.fillText(say(text), ...at);
  };
  return context;
}
