// One engagement's websocket. It reconnects by itself and sends each turn until Sayso has it.

import { engagementPath, get } from "./api.js";

const PATIENCE_MS = 15_000;
const LONGEST_PAUSE_MS = 4_000;

export class Line {
  state = "connecting";
  #engagement;
  #socket = null;
  #accepted = new Set();
  #inFlight = null;
  #failures = 0;
  #timer;

  constructor(engagement) {
    this.#engagement = engagement;
    this.#connect();
  }

  /** Sends the next turn. One at a time, so that a turn that must wait is never overtaken. */
  flush() {
    if (this.state !== "open" || this.#inFlight) return;
    this.#inFlight = this.#engagement.outbox.waiting.find((t) => !this.#accepted.has(t.turn_id));
    if (!this.#inFlight) return;
    this.#socket.send(JSON.stringify(this.#inFlight));
    // A connection can die without a word, as when a laptop sleeps.
    this.#after(PATIENCE_MS, () => this.#lost());
  }

  close() {
    this.#hangUp();
    this.state = "closed";
  }

  async #connect() {
    try {
      await this.#engagement.load();
    } catch {
      return this.#lost();
    }
    if (this.state === "closed") return;
    const { name, cursor } = this.#engagement;
    const origin = location.origin.replace(/^http/, "ws");
    this.#socket = new WebSocket(`${origin}/v1${engagementPath(name)}/ws?after_seq=${cursor}`);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#lost();
    this.#after(PATIENCE_MS, () => this.#lost());
  }

  #receive(frame) {
    if (frame.type === "hello") {
      clearTimeout(this.#timer);
      this.#failures = 0;
      this.state = "open";
      this.#engagement.connected();
    } else if (frame.type === "accepted") {
      this.#accepted.add(frame.turn_id);
      this.#landed(frame.turn_id);
      this.#engagement.accepted(frame);
    } else if (frame.type === "reply") {
      this.#landed(frame.turn_id);
      this.#engagement.answered(frame);
    } else if (frame.type === "error" && this.#inFlight) {
      this.#refused(frame);
    }
    this.flush();
  }

  #refused({ status, message, retry_after }) {
    const { turn_id } = this.#inFlight;
    if (status === 401) return this.#lost();
    if (status === 429 || status === 503) {
      return this.#after(1000 * (retry_after ?? 1), () => {
        this.#landed(turn_id);
        this.flush();
      });
    }
    this.#landed(turn_id);
    this.#engagement.refused(turn_id, message);
  }

  #landed(turnId) {
    if (this.#inFlight?.turn_id !== turnId) return;
    clearTimeout(this.#timer);
    this.#inFlight = null;
  }

  #lost() {
    if (this.state === "closed") return;
    this.#hangUp();
    this.state = "lost";
    this.#engagement.changed();
    // A browser hides why a socket was refused. This request finds out if the sign-in has ended.
    get("/me").catch(() => {});
    this.#after(Math.min(250 * 2 ** this.#failures++, LONGEST_PAUSE_MS), () => this.#connect());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = this.#inFlight = null;
    this.#accepted.clear();
  }

  #after(milliseconds, run) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(run, milliseconds);
  }
}
