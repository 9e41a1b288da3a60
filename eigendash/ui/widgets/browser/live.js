// The live pictures, which redraw in the browser. The scripts in live/ are appended to this one.
// Each builder there fills `root` from `data`, and returns a function that redraws it.

// A picture's numbers in the page's address. They change here first, and the server follows.
class Setting {
  numbers = [];
  #received = null;
  #unconfirmed = [];

  receive(numbers) {
    const text = numbers.join(" ");
    if (text === this.#received) return;
    this.#received = text;
    // An echo of an earlier change must not undo a later one.
    const echoed = this.#unconfirmed.indexOf(text);
    if (echoed < 0) [this.numbers, this.#unconfirmed] = [numbers, []];
    else this.#unconfirmed.splice(0, echoed + 1);
  }

  commit() {
    this.numbers = this.numbers.map((number) => Math.round(100 * number) / 100);
    const text = this.numbers.join(" ");
    if (text === (this.#unconfirmed.at(-1) ?? this.#received)) return;
    this.#unconfirmed.push(text);
    this.send("moved", text);
  }
}

// The payload is a line of JSON, then the bytes of its arrays.
function unpack(bytes) {
  const end = bytes.indexOf(10);
  const data = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  let offset = end + 1;
  for (const [name, type, size] of data.arrays) {
    const copy = new Uint8Array(bytes.subarray(offset, (offset += size)));
    data[name] = new { int8: Int8Array, int16: Int16Array, float32: Float32Array }[type](copy.buffer);
  }
  return data;
}

export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = unpack(bytes);
  words = data.words;
  const root = parentElement.querySelector(".live") ?? parentElement.appendChild(make("div", { class: "live" }));
  root.setting ??= new Setting();
  root.setting.send = setTriggerValue;
  root.setting.receive(data.numbers);
  // Building the picture again would take the focus from its slider, so it waits for new data.
  if (root.dataset.stamp !== data.stamp) {
    root.dataset.stamp = data.stamp;
    root.replaceChildren();
    const builders = { axis, camera, direction, layers, mixer, modes, morph, profiles, rebuild, scatter, trueMorph };
    root.redraw = builders[data.kind](root, data, root.setting);
  }
  root.redraw();

  let width = root.clientWidth; // drawing changes the height, which must not draw again
  const watcher = new ResizeObserver(() => {
    if (root.clientWidth !== width) root.redraw();
    width = root.clientWidth;
  });
  watcher.observe(root);
  const onLayers = () => data.batches && root.redraw();
  addEventListener(LAYERS_ARRIVED, onLayers);
  return () => {
    watcher.disconnect();
    removeEventListener(LAYERS_ARRIVED, onLayers);
    root.leave?.();
  };
}
