// A photo with a box on each face. A box is changed here as a draft, and then sent to the server,
// which aligns it and answers with the new boxes. All lengths are pixels of the full-size photo.

const CLICK = 6; // screen pixels that a pointer may move and still have clicked
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SIZES = { "+": 1.08, "=": 1.08, "-": 1 / 1.08 };
const TURNS = { ",": -5, ".": 5 };

const MARKUP = `
  <div class="photo"><img draggable="false"><div class="boxes"></div></div>
  <div class="tools">
    <button type="button" name="add">Add a box</button>
    <button type="button" name="apply">Use this box</button>
    <button type="button" name="drop">Drop this face</button>
    <button type="button" name="reset">Find the faces again</button>
    <label>Tilt <input type="range" name="tilt" min="-180" max="180"><output></output></label>
    <label><input type="checkbox" name="align" checked> Align boxes to the face</label>
  </div>
  <p>Drag around a missed face, from brow to chin. Click a box to choose it, and drag it or its
    corner to correct it. <span class="keys">Keys: the arrows move a box, + and − resize it, comma
    and full stop turn it, Enter uses it and Delete drops it.</span></p>`;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Picker {
  constructor(root) {
    root.innerHTML = MARKUP;
    this.root = root;
    this.photo = root.querySelector(".photo");
    this.layer = root.querySelector(".boxes");
    this.tools = Object.fromEntries([...root.querySelectorAll("[name]")].map((tool) => [tool.name, tool]));
    const { add, apply, drop, reset, tilt } = this.tools;
    new ResizeObserver(() => this.faces && this.draw()).observe(this.photo);
    this.photo.onpointerdown = (event) => this.drag(event);
    add.onclick = () => this.add(this.width / 2, this.height / 2, Math.min(this.width, this.height) / 3);
    apply.onclick = () => this.apply();
    drop.onclick = () => this.drop();
    reset.onclick = () => this.send({ reset: true });
    tilt.oninput = () => this.change({ angle: tilt.valueAsNumber });
    tilt.onpointerup = () => this.apply();
    tilt.onkeydown = (event) => event.key === "Enter" && this.apply();
  }

  // The page reruns for many reasons, and a draft stays unless the faces are new.
  receive({ url, file, size, ...state }) {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    if (!this.state) {
      [this.width, this.height] = size;
      Object.assign(this.photo.firstElementChild, { src: url, alt: `The photo ${file}` });
      this.photo.style.setProperty("--ratio", this.width / this.height);
    }
    this.state = state;
    if (!this.photo.onpointermove) this.rebuild();
  }

  rebuild() {
    const hadFocus = this.layer.matches(":focus-within");
    this.layer.replaceChildren();
    this.faces = this.state.faces.map(({ box: [x, y, width, height], ...face }) =>
      this.mark({ ...face, x: x + width / 2, y: y + height / 2, side: (width + height) / 2 }));
    this.chosen = this.faces.find((face) => face.number === this.state.chosen);
    this.draw();
    if (hadFocus) (this.chosen?.node ?? this.tools.add).focus({ preventScroll: true });
  }

  // Give a face its box on the photo.
  mark(face) {
    const name = face.number ? [`Face ${face.number}`, face.caption].filter(Boolean).join(": ") : "New face";
    const node = Object.assign(document.createElement("button"), { type: "button", className: "box", face });
    node.innerHTML = '<span dir="auto"></span><i class="corner"></i>';
    node.firstChild.textContent = face.caption || name;
    node.title = node.ariaLabel = name;
    node.style.setProperty("--colour", face.colour ?? "#fff");
    node.onkeydown = (event) => this.press(event, face);
    node.onclick = (event) => event.detail === 0 && this.activate(face); // from keys or a screen reader
    this.layer.append(node);
    return Object.assign(face, { node });
  }

  draw() {
    for (const face of this.faces) {
      const { x, y, side, angle, node } = face;
      Object.assign(node.style, {
        left: `${(100 * (x - side / 2)) / this.width}%`,
        top: `${(100 * (y - side / 2)) / this.height}%`,
        width: `${(100 * side) / this.width}%`,
        height: `${(100 * side) / this.height}%`,
        rotate: `${angle}deg`,
      });
      node.ariaPressed = face === this.chosen;
      node.classList.toggle("draft", Boolean(face.draft));
      this.keepInside(node.firstChild);
    }
    const { apply, drop, reset, tilt } = this.tools;
    apply.hidden = !this.chosen?.draft;
    reset.hidden = !this.state.corrected;
    drop.disabled = tilt.disabled = !this.chosen;
    tilt.value = this.chosen?.angle ?? 0;
    tilt.nextElementSibling.textContent = `${tilt.value}°`;
  }

  // Shift a label that would be cut at the photo's edge. The shift is turned back with its box.
  keepInside(label) {
    label.style.translate = "";
    const [frame, place] = [this.photo, label].map((node) => node.getBoundingClientRect());
    const x = Math.max(frame.left - place.left, Math.min(frame.right - place.right, 0));
    const y = Math.max(frame.top - place.top, Math.min(frame.bottom - place.bottom, 0));
    const shift = new DOMMatrix().rotate(-label.parentElement.face.angle).transformPoint({ x, y });
    label.style.translate = `${shift.x}px ${shift.y}px`;
  }

  add(x, y, side) {
    this.rebuild(); // an earlier draft is given up
    this.chosen = this.mark({ number: null, x, y, side, angle: 0, draft: true });
    this.faces.push(this.chosen);
    this.draw();
    this.chosen.node.focus({ preventScroll: true });
  }

  change(changes) {
    const face = Object.assign(this.chosen, changes, { draft: true });
    face.x = clamp(face.x, 0, this.width);
    face.y = clamp(face.y, 0, this.height);
    face.side = clamp(face.side, 8, 1.5 * Math.max(this.width, this.height));
    face.angle = ((face.angle + 540) % 360) - 180;
    this.draw();
  }

  apply() {
    if (!this.chosen?.draft) return;
    const { number, x, y, side, angle, node } = this.chosen;
    const box = [x - side / 2, y - side / 2, side, side].map(Math.round);
    node.focus({ preventScroll: true });
    this.send({ place: number, box, angle, align: this.tools.align.checked });
  }

  drop() {
    this.chosen.number ? this.send({ drop: this.chosen.number }) : this.rebuild();
  }

  activate(face) {
    this.chosen = face;
    this.draw();
    face.draft ? this.apply() : this.send({ choose: face.number });
  }

  press(event, face) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const step = face.side * (event.shiftKey ? 0.5 : 0.1);
    let action;
    if (key in ARROWS) action = () => this.change({ x: face.x + step * ARROWS[key][0], y: face.y + step * ARROWS[key][1] });
    else if (key in SIZES) action = () => this.change({ side: face.side * SIZES[key] });
    else if (key in TURNS) action = () => this.change({ angle: face.angle + TURNS[key] });
    else if (key === "Delete" || key === "Backspace") action = () => this.drop();
    else if (key === "Escape") action = () => this.rebuild();
    else return;
    event.preventDefault();
    this.chosen = face;
    action();
  }

  drag(down) {
    if (!down.isPrimary || down.button !== 0) return;
    const frame = this.photo.getBoundingClientRect();
    const scale = this.width / frame.width;
    const at = (event) => [(event.clientX - frame.left) * scale, (event.clientY - frame.top) * scale];
    const face = down.target.closest(".box")?.face;
    const [startX, startY] = at(down);
    const start = { ...face };
    const reach = (x, y) => Math.hypot(x - start.x, y - start.y);

    const draw = (x, y) => ({
      x: (startX + x) / 2,
      y: (startY + y) / 2,
      side: (Math.abs(x - startX) + Math.abs(y - startY)) / 2,
    });
    const move = (x, y) => ({ x: start.x + x - startX, y: start.y + y - startY });
    const resize = (x, y) => ({ side: (start.side * reach(x, y)) / reach(startX, startY) });
    const follow = !face ? draw : down.target.matches(".corner") ? resize : move;

    let dragged = false;
    this.photo.setPointerCapture(down.pointerId);
    this.photo.onpointermove = (event) => {
      const [x, y] = at(event);
      if (!event.isPrimary || (!dragged && Math.hypot(x - startX, y - startY) < CLICK * scale)) return;
      if (!dragged) face ? (this.chosen = face) : this.add(x, y, 0);
      dragged = true;
      this.change(follow(x, y));
    };
    this.photo.onpointerup = this.photo.onpointercancel = (event) => {
      this.photo.onpointermove = this.photo.onpointerup = this.photo.onpointercancel = null;
      if (event.type === "pointerup" && dragged) this.apply();
      else if (event.type === "pointerup" && face) this.activate(face);
      else this.rebuild();
    };
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".picker") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "picker";
  root.picker ??= new Picker(root);
  root.picker.send = (edit) => setTriggerValue("edited", edit);
  root.picker.receive(data);
}
