const LONGEST_PX = 320;
const QUALITY = 0.75;
const CAUSES = {
  NotAllowedError: "The camera is blocked. Allow it for this site, from the icon in the address bar, and try again.",
  NotFoundError: "No camera was found. Connect one and try again.",
  NotReadableError: "Another program is using the camera, perhaps your meeting. Free it, or choose another, and try again.",
};

export class Camera {
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  onlost = () => {};
  #canvas = document.createElement("canvas");
  #track = null;
  #grabber = null;
  #attempt = 0;

  get isOn() {
    return this.#track !== null;
  }

  async start() {
    if (!navigator.mediaDevices) throw new Error("Browsers allow a camera only on an https:// address. Tell your teacher.");
    this.stop();
    const attempt = this.#attempt;
    const wanted = { width: { ideal: 640 }, frameRate: { ideal: 10 }, facingMode: "user" };
    const stream = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch((error) => {
      throw new Error(CAUSES[error.name] ?? `The camera could not be started: ${error.message}`);
    });
    const [track] = stream.getVideoTracks();
    if (attempt !== this.#attempt) { // they left while the browser was asking
      track.stop();
      throw new Error("The camera was turned off.");
    }
    this.#track = track;
    track.onended = () => this.onlost(new Error("The camera stopped. Check that it is connected, and turn it on again."));
    // A video element may stop updating in a tab that is out of sight; the track does not.
    this.#grabber = window.ImageCapture?.prototype.grabFrame ? new ImageCapture(track) : null;
    this.video.srcObject = stream;
    this.video.play().catch(() => {});
  }

  stop() {
    this.#attempt++;
    this.#track?.stop();
    this.#track = this.#grabber = this.video.srcObject = null;
  }

  /** A small JPEG of this moment, or null if there is none to take. */
  async capture() {
    const bitmap = document.hidden ? await this.#grabber?.grabFrame().catch(() => null) : null;
    const [width, height] = bitmap ? [bitmap.width, bitmap.height] : [this.video.videoWidth, this.video.videoHeight];
    if (!this.isOn || !width) return null;
    const canvas = this.#canvas;
    const scale = Math.min(1, LONGEST_PX / Math.max(width, height));
    [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "medium";
    context.drawImage(bitmap ?? this.video, 0, 0, canvas.width, canvas.height);
    bitmap?.close();
    // toBlob waits for idle time, which a hidden tab seldom gets.
    const bytes = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
    return Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  }
}
