// A websocket that reconnects by itself.

const PATIENCE_MS = 15_000;
const LONGEST_PAUSE_MS = 4_000;

export class Wire {
  /** "connecting", then "open" from the first frame, "lost" between tries, or "closed" for good. */
  state = "connecting";
  #client;
  #owner;
  #socket = null;
  #failures = 0;
  #timer;

  /** `owner` has locate(), which gives the path and query, receive(frame) and lost(). */
  constructor(client, owner) {
    this.#client = client;
    this.#owner = owner;
    this.#connect();
  }

  send(frame) {
    this.#socket.send(JSON.stringify(frame));
    // A connection can die without a word, as when a laptop sleeps.
    this.after(PATIENCE_MS, () => this.#lost());
  }

  /** There is one timer: setting it ends the wait for an answer. */
  after(milliseconds, run) {
    this.answered();
    this.#timer = setTimeout(run, milliseconds);
  }

  answered() {
    clearTimeout(this.#timer);
  }

  close() {
    this.#hangUp();
    this.state = "closed";
  }

  async #connect() {
    const socket = await this.#owner.locate().then((place) => this.#client.socket(...place)).catch(() => null);
    if (!socket) return this.#lost();
    if (this.state === "closed") return socket.close();
    this.#socket = socket;
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#lost();
    this.after(PATIENCE_MS, () => this.#lost());
  }

  #receive(frame) {
    if (frame.type === "error" && (frame.status === 401 || frame.code)) {
      // An expired token may be renewed: the request that follows a loss finds out.
      if (frame.code) this.#client.heed(frame);
      return this.#lost();
    }
    if (this.state !== "open") {
      this.answered();
      this.#failures = 0;
      this.state = "open";
    }
    this.#owner.receive(frame);
  }

  #lost() {
    if (this.state === "closed") return;
    this.#hangUp();
    this.state = "lost";
    this.#owner.lost();
    // A browser hides why a socket was refused. This request finds out if the sign-in has ended.
    this.#client.get("/me").catch(() => {});
    this.after(Math.min(250 * 2 ** this.#failures++, LONGEST_PAUSE_MS), () => this.#connect());
  }

  #hangUp() {
    this.answered();
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
