// The live picture from which a photo is taken.

class Camera {
  constructor(panel, problem) {
    Object.assign(this, { panel, problem, video: panel.querySelector("video") });
    this.video.onplaying = () => (panel.querySelector("[name=take]").disabled = false);
  }

  async open() {
    this.problem.hidden = true;
    try {
      const video = { facingMode: "user", width: 1280, height: 720 };
      const stream = await navigator.mediaDevices.getUserMedia({ video });
      this.close();
      this.video.srcObject = stream;
      this.panel.hidden = false;
      this.resume();
    } catch {
      this.problem.textContent = "The camera cannot be opened. Allow it for this page, or choose a file.";
      this.problem.hidden = false;
    }
  }

  // A browser pauses a video that has left the page for a moment.
  resume() {
    if (!this.panel.hidden) this.video.play().catch(() => {});
  }

  close() {
    if (this.panel.hidden) return;
    this.video.srcObject.getTracks().forEach((track) => track.stop());
    this.panel.hidden = this.panel.querySelector("[name=take]").disabled = true;
  }

  take() {
    const { videoWidth: width, videoHeight: height } = this.video;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(this.video, 0, 0);
    return new Promise((taken) => canvas.toBlob(taken, "image/jpeg", 0.92));
  }
}
