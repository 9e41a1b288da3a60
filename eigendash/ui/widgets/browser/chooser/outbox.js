// The files that have been chosen in this tab, until the server has taken over each of them.
//
// A file is sent in pieces, for as long as it takes, to the inbox in hosting/inbox.py. Its chooser
// then reports it as whole or as refused, and it leaves the outbox when the page confirms that.

const AT_ONCE = 2; // requests, so that one that hangs does not hold up the other files
const PATIENCE = 90_000; // milliseconds for one piece
const REPEAT = 3000; // milliseconds after which an unanswered report is made again
const SAVED = "eigendash-unsent";
const UNREADABLE = "This device could not read it. Save a copy on the device, and choose that.";
const RELOADED = "The page was reloaded before it was sent. Choose it again.";

const appState = () => document.querySelector("[data-test-script-state]").dataset;
const isConnected = () => navigator.onLine && appState().testConnectionState === "CONNECTED";
const isPending = (file) => !file.whole && !file.refusal;
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

class Outbox {
  choosers = {};
  files = [];
  requests = 0;

  constructor() {
    try {
      const unsent = JSON.parse(sessionStorage[SAVED] ?? "[]");
      this.files = unsent.map((file) => ({ ...file, refusal: file.refusal || RELOADED }));
    } catch {} // The browser forbids storage.
    setInterval(() => this.update(), 250);
  }

  add(box, files) {
    this.files = this.files.concat(files.map((file) => ({ ...file, box, id: newId(), sent: 0 })));
    this.update();
  }

  cancel(box) {
    for (const file of this.files.filter((file) => file.box === box && isPending(file))) {
      file.refusal = "You cancelled it.";
      file.request?.abort();
    }
  }

  // Take in what the server has drawn a chooser with. It has lost files if the visit has ended.
  hear({ address, pieceBytes, receipt }) {
    // The page's own path may have lost its last slash since it was loaded.
    const loaded = performance.getEntriesByType("navigation")[0]?.name ?? location;
    Object.assign(this, { pieceBytes, address: new URL(`.${address}`, loaded) });
    for (const file of this.files.filter((file) => receipt && file.report === receipt.id)) {
      Object.assign(file, { report: null, whole: false, sent: 0, done: !receipt.lost.includes(file.id) });
    }
    this.files = this.files.filter((file) => !file.done);
    this.update();
  }

  update() {
    for (let free = AT_ONCE - this.requests; free > 0; free--) this.keepSending();
    for (const chooser of Object.values(this.choosers)) {
      const files = this.files.filter((file) => file.box === chooser.box);
      chooser.draw(files);
      if (chooser.root.isConnected && isConnected()) this.report(chooser, files);
    }
    const unsent = this.files.filter((file) => !file.whole);
    const saved = JSON.stringify(unsent, ["id", "box", "name", "refusal"]);
    try {
      if (sessionStorage[SAVED] !== saved) sessionStorage[SAVED] = saved;
    } catch {}
  }

  // Files that were chosen together are reported together, unless one is holding up the rest.
  report(chooser, files) {
    const [pending, ended] = [files.filter(isPending), files.filter((file) => !isPending(file))];
    if (!ended.length || (pending.length && !pending.some((file) => file.trouble))) return;
    const isIdle = appState().testScriptState === "notRunning";
    const isOverdue = isIdle && Date.now() > chooser.reported + REPEAT;
    if (ended.every((file) => file.report) && !isOverdue) return;
    const id = newId();
    for (const file of ended) file.report = id;
    chooser.reported = Date.now();
    chooser.report({ id, files: ended.map((file) => [file.id, file.name, file.refusal]) });
  }

  async keepSending() {
    const next = () => isConnected() && this.files.find((file) => isPending(file) && !file.busy);
    this.requests++;
    let file, hasSent;
    while ((file = next())) {
      file.busy = hasSent = true;
      file.trouble = await this.sendPiece(file).catch(() => "The connection failed. Trying again.");
      if (file.trouble) {
        this.files = [...this.files.filter((other) => other !== file), file];
        await new Promise((later) => setTimeout(later, 1000));
      }
      file.busy = false;
    }
    this.requests--;
    if (hasSent) this.update();
  }

  // Send a file's next piece. Return what went wrong, if that may pass.
  async sendPiece(file) {
    const { id, box, name, sent } = file;
    const piece = await file.file.slice(sent, sent + this.pieceBytes).arrayBuffer().catch(() => null);
    if (!piece) return void (file.refusal = UNREADABLE);
    const [body, about] = [new FormData(), [id, box, name, file.file.size, sent]];
    body.append("piece", new Blob([piece]), encodeURIComponent(JSON.stringify(about)));
    const headers = { "X-Xsrftoken": document.cookie.match(/\b_streamlit_xsrf=([^;]*)/)?.[1] ?? "" };
    const request = (file.request = new AbortController());
    setTimeout(() => request.abort(), PATIENCE);
    const answer = await fetch(this.address, { method: "PUT", body, headers, signal: request.signal });
    const { ok, status } = answer;
    if (ok) {
      file.sent += piece.byteLength;
      file.whole = file.sent >= file.file.size;
    } else if (status === 409) {
      file.sent = 0; // The server no longer has the earlier pieces.
    } else if (status === 422) {
      file.refusal = await answer.text();
    } else if (status === 400 || status === 429 || status >= 500) {
      return "The server cannot take it just now. Trying again.";
    } else {
      file.refusal = `The server refused it (error ${status}). Reload the page and choose it again.`;
    }
  }
}

const outbox = (globalThis.eigendashOutbox ??= new Outbox());
