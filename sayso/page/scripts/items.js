// The present state of each item that the page has met. Only the server's data comes in here.

const NUMBERS_PER_REQUEST = 200;
const RETRY_MS = 2_000;

// A card's own fields. The others belong to the list or reply that it came in.
const FIELDS = [
  "display_number", "kind", "state", "content", "version", "grant", "proposed_by", "author", "worded_by", "source", "dates",
  "pinned", "about_me", "everywhere", "secret", "replaces", "retracts",
  "topic", "place", "until", "lapsed", "reason", "outdated_by", "left_as", "used_for", "split_into",
];

export class Items {
  #engagement;
  #known = new Map();
  /** By number: the words that have been on screen, and since when. */
  #seen = new Map();
  /** By number: the last version that this tab wrote. */
  #written = new Map();
  /** By a draft's number: the saved note that its card says it may outdate. */
  outdating = new Map();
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

  wrote(cards) {
    for (const card of cards) this.#written.set(card.display_number, card.version);
  }

  wroteHere(item) {
    return this.#written.get(item.display_number) === item.version || this.#engagement.sendingText(item.display_number) === item.content;
  }

  /** If someone else has reworded it, the new words count as seen only after `moment` milliseconds. */
  saw(item, moment) {
    const { display_number: number, content } = item;
    const before = this.#seen.get(number);
    if (before?.content !== content) this.#seen.set(number, { content, at: performance.now() + (before && !this.wroteHere(item) ? moment : 0) });
  }

  /** Whether its present words were first on screen at least `milliseconds` ago. */
  hasSeen({ display_number: number, content }, milliseconds = 0) {
    const seen = this.#seen.get(number);
    return seen?.content === content && performance.now() - seen.at >= milliseconds;
  }

  /**
   * Replies and fetches arrive in any order, and the highest version is the present one. `mark` is that of
   * the record that it was read from. A `fetched` card can differ within a version, by an erasure or a lapse.
   */
  learn(card, mark, { fetched = false } = {}) {
    const number = card.display_number;
    const known = this.#known.get(number);
    this.#engagement.reached(mark);
    if (known?.version > card.version || (known?.version === card.version && !fetched)) return;
    const item = Object.fromEntries(FIELDS.map((field) => [field, card[field]]));
    this.#known.set(number, { ...item, mark: known?.version === card.version ? known.mark : mark ?? this.#engagement.mark });
    // A note's `outdated_by` follows other notes' versions, so only a fetch has it right.
    if (known?.version !== card.version && this.#known.has(card.outdates)) this.#doubtful.add(card.outdates);
    if (!fetched && known?.outdated_by?.length) this.#doubtful.add(number);
    if (item.state !== "erased") return;
    if (known) this.#erased.push(known.content);
    this.#seen.delete(number);
    this.#engagement.edits.drop(number);
  }

  /** Learns the items that a reply puts on cards, and gives their numbers. */
  learnFrom(reply) {
    const tray = reply.shows_tray ? reply.held.map((card) => ({ ...card, state: "held" })) : [];
    const { name } = this.#engagement;
    const listed = reply.parts.filter(({ role }) => ["listed", "drafts"].includes(role) && !reply.brief)
      .flatMap((part) => part.cards).filter((entry) => (entry.engagement ?? name) === name);
    const cards = [...tray, ...listed, ...reply.written];
    for (const card of cards) this.learn(card, reply.mark);
    return cards.map((card) => card.display_number);
  }

  /** Fetches and learns one page of the assertions route. */
  async fetch(query) {
    const { assertions, next, mark } = await this.#engagement.list("assertions", query);
    for (const assertion of assertions) this.learn(assertion, mark, { fetched: true });
    return { assertions, next, numbers: assertions.map((assertion) => assertion.display_number) };
  }

  async reload(numbers) {
    const left = [...new Set(numbers)];
    while (left.length) {
      const batch = left.splice(0, NUMBERS_PER_REQUEST).join();
      for (let after = 0; after !== null; ) after = (await this.fetch({ numbers: batch, after, limit: NUMBERS_PER_REQUEST })).next;
    }
  }

  #want(number) {
    this.#wanted.add(number);
    if (this.#asking) return;
    this.#asking = true;
    queueMicrotask(() => this.#ask());
  }

  async #ask() {
    while (this.#wanted.size && !this.#engagement.desk.signal.aborted) {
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
