// The browser client. docs/api.md describes its methods and events.
import { Camera } from "./camera.js";
import { call } from "./http.js";

const DRIFT_AFTER_MS = 3000;
const RETURN_AFTER_MS = 1000;
const RETRY_MS = [500, 1000, 2000, 4000, 8000];
const SILENT_MS = 15000;
const FINAL_STATUS = { 4410: "ended", 4409: "replaced", 4401: "left", 4400: "left" };

export class Classtide extends EventTarget {
  /** "new", "off" (taking part with the camera off), "on", "reconnecting", "left", "replaced" or "ended" */
  status = "new";
  camera = new Camera();
  #url; #position; #socket; #watchdog; #retry;
  #failures = 0;
  #state = null;
  #drifted = false;
  #spell = null; // what has held since when, and where the video was then

  /** `position` returns the seconds into a lesson's video, or undefined while it is not playing. */
  constructor({ room, server = new URL(import.meta.url).origin, position = () => undefined }) {
    super();
    this.#url = `${server}/api/join/${encodeURIComponent(room)}`;
    this.#position = position;
    this.camera.onlost = (error) => {
      this.pause();
      this.#emit("error", { message: error.message });
    };
  }

  /** Show the ready-made panel, with the consent statement and the learner's controls, in an element. */
  async mount(element) {
    const { mountPanel } = await import("./panel.js");
    return mountPanel(this, element);
  }

  describe() {
    return call("GET", this.#url);
  }

  /** The learner's own data, or null if they have not joined. */
  async history() {
    if (!this.#token) return null;
    try {
      return await this.#call("GET", "/me");
    } catch (error) {
      if (error.status !== 401) throw error;
      this.#token = null;
      return null;
    }
  }

  /** `consent` is the version of the statement that the learner agreed to. Without it, the camera stays off. */
  async join({ consent = null, name = null } = {}) {
    this.#disconnect();
    const earlier = await this.history();
    // Whether a learner is named cannot change once there is data, or the anonymous part would be exposed.
    if (earlier && (earlier.name === name || earlier.runs.length)) await this.#call("PUT", "/me/consent", { consent });
    else {
      if (earlier) await this.#call("DELETE", "/me");
      this.#token = (await call("POST", this.#url, { body: { consent, name } })).token;
    }
    this.#connect();
    this.#setStatus("off");
    if (consent) await this.resume();
  }

  async resume() {
    const [room, me] = await Promise.all([this.describe(), this.history()]);
    if (me?.consent !== room.statement.version) throw new Error("Agree to the statement first.");
    await this.camera.start();
    if (!this.#socket) this.#connect();
    this.#setStatus("on");
  }

  pause() {
    this.#stopCamera();
    if (this.status === "on") this.#setStatus("off");
  }

  /** Withdraw consent and disconnect. The learner can still see and delete their data. */
  async leave() {
    this.#end("left");
    if (this.#token) await this.#call("PUT", "/me/consent", { consent: null });
  }

  async deleteData() {
    this.#end("left");
    if (this.#token) await this.#call("DELETE", "/me");
    this.forget();
  }

  /** Let someone else join from this browser. The earlier learner's data stays until it expires. */
  forget() {
    this.#token = null;
    this.#end("new");
  }

  answer(questionId, answer) {
    return this.#call("PUT", `/me/answers/${questionId}`, { answer });
  }

  get #token() {
    return localStorage.getItem(this.#url);
  }

  set #token(token) {
    if (token) localStorage.setItem(this.#url, token);
    else localStorage.removeItem(this.#url);
  }

  #call(method, path, body) {
    return call(method, this.#url + path, { body, token: this.#token });
  }

  #connect() {
    clearTimeout(this.#retry);
    const socket = (this.#socket = new WebSocket(`${this.#url.replace(/^http/, "ws")}/stream`));
    // A network that has gone can leave a socket open for minutes, so silence counts as a close.
    const expectMore = () => {
      clearTimeout(this.#watchdog);
      this.#watchdog = setTimeout(() => this.#closed({}), SILENT_MS);
    };
    socket.onopen = () => socket.send(JSON.stringify({ token: this.#token, paced: true }));
    socket.onmessage = ({ data }) => {
      expectMore();
      this.#receive(JSON.parse(data));
    };
    socket.onclose = (event) => this.#closed(event);
    expectMore();
  }

  #disconnect() {
    clearTimeout(this.#watchdog);
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  #closed({ code, reason }) {
    if (code in FINAL_STATUS) return this.#end(FINAL_STATUS[code], reason);
    this.#disconnect();
    this.#setStatus("reconnecting", reason);
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#retry = setTimeout(() => this.#connect(), wait * (0.5 + Math.random()));
  }

  #end(status, reason) {
    this.#disconnect();
    this.#stopCamera();
    this.#setStatus(status, reason);
  }

  #stopCamera() {
    this.camera.stop();
    this.#state = this.#spell = null;
  }

  #receive(message) {
    if (message.type === "next") this.#sendFrame();
    else if (message.type === "reading" && this.camera.isOn) this.#read(message);
    else if (message.type === "question" || message.type === "error") this.#emit(message.type, message);
    else if (message.type === "ready") {
      this.#failures = 0;
      this.#setStatus(this.camera.isOn ? "on" : "off");
    }
  }

  async #sendFrame() {
    const socket = this.#socket;
    if (socket.bufferedAmount) return; // on a slow link, a queued frame would only be stale
    const jpeg = await this.camera.capture();
    if (!jpeg || socket.readyState !== WebSocket.OPEN) return;
    const position_s = this.#position();
    if (position_s !== undefined) socket.send(JSON.stringify({ position_s }));
    socket.send(jpeg);
  }

  #read(reading) {
    this.#emit("reading", reading);
    if (reading.state !== this.#state) this.#emit("state", reading);
    this.#state = reading.state;

    const now = performance.now();
    if (this.#spell?.engaged !== reading.engaged) {
      this.#spell = { engaged: reading.engaged, since: now, position_s: this.#position() };
    }
    const lasted = now - this.#spell.since;
    if (!this.#drifted && reading.engaged === false && lasted >= DRIFT_AFTER_MS) {
      this.#drifted = true;
      this.#emit("drift", { state: reading.state, label: reading.label, position_s: this.#spell.position_s });
    } else if (this.#drifted && reading.engaged && lasted >= RETURN_AFTER_MS) {
      this.#drifted = false;
      this.#emit("return", {});
    }
  }

  #setStatus(status, reason = "") {
    if (status === this.status) return;
    this.status = status;
    this.#emit("status", { status, reason });
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
