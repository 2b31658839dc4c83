// One engagement's websocket: replies in, and each turn out until Sayso has it.

import { engagementPath } from "./client.js";
import { setClock } from "./time.js";
import { Wire } from "./wire.js";

export class Line {
  #engagement;
  #wire;
  #accepted = new Set();
  #inFlight = null;

  constructor(engagement) {
    this.#engagement = engagement;
    this.#wire = new Wire(engagement.desk.client, this);
  }

  get state() {
    return this.#wire.state;
  }

  /** Sends the next turn. One at a time, so that a turn that must wait is never overtaken. */
  flush() {
    if (this.state !== "open" || this.#inFlight) return;
    this.#inFlight = this.#engagement.outbox.next(this.#accepted);
    if (this.#inFlight) this.#wire.send(this.#inFlight);
  }

  close() {
    this.#wire.close();
  }

  async locate() {
    await this.#engagement.load();
    const { name, cursor, mark } = this.#engagement;
    return [`${engagementPath(name)}/ws`, { after_seq: cursor, mark }];
  }

  receive(frame) {
    if (frame.type === "hello") {
      setClock(frame.now);
      this.#engagement.connected();
    } else if (frame.type === "accepted") {
      this.#accepted.add(frame.turn_id);
      this.#landed(frame.turn_id);
    } else if (frame.type === "reply") {
      this.#landed(frame.turn_id);
      this.#engagement.answered(frame);
    } else if (frame.type === "error" && this.#inFlight) {
      this.#refused(frame);
    }
    this.flush();
  }

  lost() {
    this.#inFlight = null;
    this.#accepted.clear();
    this.#engagement.changed();
  }

  #refused({ status, message, retry_after }) {
    const { turn_id } = this.#inFlight;
    if (status === 429 || status === 503) {
      return this.#wire.after(1000 * (retry_after ?? 1), () => {
        this.#landed(turn_id);
        this.flush();
      });
    }
    this.#landed(turn_id);
    this.#engagement.refused(turn_id, message);
  }

  #landed(turnId) {
    if (this.#inFlight?.turn_id !== turnId) return;
    this.#wire.answered();
    this.#inFlight = null;
  }
}
