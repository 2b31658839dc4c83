// The present state of each item that the page has met. Only the server's data comes in here.

const NUMBERS_PER_REQUEST = 200;
const RETRY_MS = 2_000;

export class Items {
  #engagement;
  #known = new Map();
  #doubtful = new Set();
  #wanted = new Set();
  #absent = new Set();
  #erased = [];
  #asking = false;

  constructor(engagement) {
    this.#engagement = engagement;
  }

  get numbers() {
    return [...this.#known.keys()];
  }

  /** What the items erased since the last call had said, so that copies of it can be dropped too. */
  takeErased() {
    return this.#erased.splice(0);
  }

  /** Reading an item in doubt also asks about it, so only what is on the page is fetched again. */
  get(number) {
    if (this.#doubtful.delete(number)) this.#want(number);
    return this.#known.get(number);
  }

  /** Fetches an item that no reply has described. */
  need(number) {
    if (this.#known.has(number) || this.#absent.has(number)) return;
    this.#absent.add(number);
    this.#want(number);
  }

  /** Any of them may have changed, and no reply says which. */
  doubt() {
    this.#doubtful = new Set(this.#known.keys());
    this.#engagement.changed();
  }

  /** Replies and fetches arrive in any order, and the highest version is the present one. */
  learn(item) {
    const { display_number, kind, state, content, version, grant, proposed_by } = item;
    const { source, dates, pinned, everywhere, secret, replaces, retracts } = item;
    const known = this.#known.get(display_number);
    if (known?.version >= version) return;
    if (known && state === "erased") this.#erased.push(known.content);
    this.#known.set(display_number, {
      display_number, kind, state, content, version, grant, proposed_by,
      source, dates, pinned, everywhere, secret, replaces, retracts,
    });
    if (state === "erased") this.#engagement.edits.drop(display_number);
  }

  /** Learns the items that a reply puts on cards, and gives their numbers. */
  learnFrom(reply) {
    const tray = reply.shows_tray ? reply.held.map((card) => ({ ...card, state: "held" })) : [];
    const listed = reply.listed.filter((entry) => entry.engagement === this.#engagement.name);
    const cards = [...tray, ...listed, ...reply.written];
    for (const card of cards) this.learn(card);
    return cards.map((card) => card.display_number);
  }

  async reload(numbers) {
    const left = [...new Set(numbers)];
    while (left.length) {
      const batch = left.splice(0, NUMBERS_PER_REQUEST).join();
      for (let after = 0; after !== null; ) {
        const page = await this.#engagement.list("assertions", { numbers: batch, after, limit: NUMBERS_PER_REQUEST });
        for (const assertion of page.assertions) {
          // Erasing a turn can take words from a version without making a new one.
          if (this.#known.get(assertion.display_number)?.version === assertion.version) this.#known.delete(assertion.display_number);
          this.learn(assertion);
        }
        after = page.next;
      }
    }
  }

  #want(number) {
    this.#wanted.add(number);
    if (this.#asking) return;
    this.#asking = true;
    queueMicrotask(() => this.#ask());
  }

  async #ask() {
    while (this.#wanted.size && !this.#engagement.desk.closed) {
      const numbers = [...this.#wanted];
      this.#wanted.clear();
      try {
        await this.reload(numbers);
        this.#engagement.changed();
      } catch {
        for (const number of numbers) this.#wanted.add(number);
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
    this.#asking = false;
  }
}
