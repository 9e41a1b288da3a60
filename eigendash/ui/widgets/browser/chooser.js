// A file chooser: its buttons, and a list of the files that the server has not yet taken over.
// Each is built once for the tab, so a dialog that is open outlasts a lost connection.

const MARKUP = `<div class="chooser">
  <p class="label"></p>
  <fieldset>
    <input type="file" hidden>
    <input type="file" hidden webkitdirectory>
    <input type="file" hidden accept="image/*" capture="user">
    <button name="files"></button>
    <button name="folder">Choose a folder</button>
    <button name="camera">Camera</button>
    <span class="hint">or drop here</span>
  </fieldset>
  <div class="camera" hidden>
    <video muted playsinline aria-label="The camera's picture"></video>
    <button name="take" disabled>Take a photo</button> <button name="close">Close the camera</button>
  </div>
  <p class="problem" role="alert" hidden></p>
  <div class="sending" role="status" hidden><ul></ul><button name="cancel">Cancel</button></div>
</div>`;
const MOST_LISTED = 6;

class Chooser {
  constructor(box) {
    this.box = box;
    this.root = document.createRange().createContextualFragment(MARKUP).firstChild;
    this.camera = new Camera(this.find(".camera"), this.find(".problem"));
    const [files, folder, capture] = this.root.querySelectorAll("input");
    const actions = {
      files: () => files.click(),
      folder: () => folder.click(),
      // Without HTTPS a page gets no camera, but a phone still opens its own for a file input.
      camera: () => (navigator.mediaDevices ? this.camera.open() : capture.click()),
      take: async () => this.add([[this.data.camera, await this.camera.take()]]),
      close: () => this.camera.close(),
      cancel: () => outbox.cancel(box),
    };
    this.root.onclick = ({ target }) => actions[target.name]?.();
    this.root.onchange = ({ target }) => {
      this.add(Array.from(target.files, (file) => [file.webkitRelativePath || file.name, file]));
      target.value = ""; // so that the same file can be chosen again
    };
    this.root.ondragover = (event) => event.preventDefault();
    this.root.ondrop = async (event) => {
      event.preventDefault();
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      this.add((await Promise.all(items.map(filesOfItem))).flat());
    };
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  show(data, report) {
    Object.assign(this, { data, report });
    this.find(".label").textContent = data.label;
    this.find("fieldset").ariaLabel = data.label;
    this.find("fieldset").disabled = data.disabled;
    this.find("input").multiple = data.many;
    this.find("[name=files]").textContent = data.many ? "Choose files" : "Choose a file";
    this.find("[name=folder]").hidden = !data.folders;
    this.find("[name=camera]").hidden = !data.camera;
  }

  add(chosen) {
    const { many, mostBytes, tooLarge } = this.data;
    if (!chosen.length) return;
    if (!many) outbox.cancel(this.box), this.camera.close();
    const sizes = chosen.map(([, file]) => file?.size ?? 0).filter((size) => size <= mostBytes);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    const refusal = (file) => {
      if (!many && chosen.length > 1) return "Only one file fits here. Choose one.";
      if (!file) return UNREADABLE;
      return Math.max(file.size, total) > mostBytes ? tooLarge : "";
    };
    outbox.add(this.box, chosen.map(([name, file]) => ({ name, file, refusal: refusal(file) })));
  }

  draw(files) {
    if (!this.root.isConnected || this.data.disabled) this.camera.close();
    const pending = files.filter(isPending);
    const listed = pending.length ? files.filter((file) => !file.whole) : files;
    const lines = listed.slice(0, MOST_LISTED).map((file) => `${file.name}: ${status(file)}`);
    if (listed.length > MOST_LISTED) lines.push(`${pending.length} of ${files.length} files are left.`);
    const list = this.find("ul");
    if (list.textContent !== lines.join("")) {
      const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
      list.replaceChildren(...lines.map(item));
    }
    this.find(".sending").hidden = !files.length;
    this.find("[name=cancel]").hidden = !pending.length;
  }
}

function status({ file, sent, whole, refusal, trouble }) {
  if (refusal || whole) return refusal || "Sent.";
  if (!isConnected()) return "It will be sent when the connection is back. Keep this page open.";
  return trouble || `Sending, ${Math.round((100 * sent) / (file.size || 1))} %`;
}

async function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesUnder(entry) : [[file.name, file]];
}

async function filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return [[path, await new Promise((got) => entry.file(got, () => got(null)))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((got) => reader.readEntries(got))).length; ) {
    for (const each of batch) found.push(...(await filesUnder(each)));
  }
  return found;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const chooser = (outbox.choosers[data.box] ??= new Chooser(data.box));
  chooser.show(data, (report) => setTriggerValue("report", report));
  if (chooser.root.parentNode !== parentElement) {
    parentElement.querySelector(".chooser")?.remove();
    parentElement.append(chooser.root);
    chooser.camera.resume();
  }
  outbox.hear(data);
}
