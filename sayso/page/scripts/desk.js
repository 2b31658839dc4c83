// All that the page knows of the operator's memory: the overview, and each engagement that it has met.
//
// Events: "change" when there is something to redraw; "reply", "refused" and "connected" from an
// engagement; "overview" and "grants" when those have moved; "erased" once erased words are dropped.

import { Engagement } from "./engagement.js";
import { engagementsWithTurnsWaiting } from "./outbox.js";
import { serial } from "./serial.js";
import { noteArrival, steadily } from "./steady.js";
import { dropKept, keptUnder, sentFromHere } from "./tab.js";
import { UndoStack } from "./undo.js";
import { Wire } from "./wire.js";

const LINES_KEPT = 6;
const SHORTEST_QUOTE = 4; // an erased "yes" is no reason to drop a draft that has the word
const RETRY_MS = 2_000;

export class Desk extends EventTarget {
  /** The engagement on screen, if the view has one. */
  current = null;
  /** Grows whenever a saved note may have changed. */
  saves = 0;
  closed = false;
  undoing = new UndoStack(this);
  #engagements = new Map();
  #connected = new Set();
  #summaries;
  #wire;
  #drawing = false;

  constructor(operator, overview) {
    super();
    this.operator = operator;
    this.#hold(overview);
    this.#wire = new Wire({
      locate: async () => ["/overview/ws"],
      receive: (frame) => frame.type === "overview" && this.#moved(frame),
      lost: () => this.changed(),
    });
    for (const name of engagementsWithTurnsWaiting()) this.engagement(name).connect();
    // What was being typed before a reload may be about a note that has been erased since.
    for (const name of keptUnder("edits/")) this.engagement(name).forget().catch(() => {});
  }

  get engagements() {
    return [...this.#engagements.values()];
  }

  get lost() {
    return this.#wire.state === "lost" || this.engagements.some((one) => one.line?.state === "lost");
  }

  summaryOf(name) {
    return this.#summaries.get(name);
  }

  titleOf(name) {
    return this.summaryOf(name)?.title ?? name;
  }

  engagement(name) {
    if (!this.#engagements.has(name)) {
      const engagement = new Engagement(this, name);
      engagement.mark ??= this.summaryOf(name)?.mark;
      this.#engagements.set(name, engagement);
    }
    return this.#engagements.get(name);
  }

  /** Only the engagements used last keep their lines. */
  using(engagement) {
    this.#connected.delete(engagement);
    this.#connected.add(engagement);
    for (const other of [...this.#connected].slice(0, -LINES_KEPT)) {
      if (other === this.current || other.outbox.waiting.length || other.asking) continue;
      other.disconnect();
      this.#connected.delete(other);
    }
  }

  tell(type, detail) {
    if (!this.closed) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  on(type, signal, run) {
    this.addEventListener(type, ({ detail }) => run(detail), { signal });
  }

  changed() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      for (const engagement of this.#connected) engagement.seen = engagement.cursor;
      steadily(() => this.tell("change"));
    });
  }

  replied(engagement, turn, { batch = turn.turn_id, place }) {
    const { reply } = turn;
    if (reply.written.some((item) => item.state !== "discarded" && item.version > 1)) this.saves++;
    if (sentFromHere(turn)) this.undoing.learn(engagement, turn, batch, place);
    else noteArrival();
    if (reply.erased?.everything) this.dropTyped(engagement);
    if (reply.erased) this.forget();
    this.tell("reply", { engagement, turn, batch });
  }

  /** Of an engagement that was erased whole. */
  dropTyped({ name, outbox }) {
    for (const { turn, refusal } of outbox.entries) if (refusal) outbox.remove(turn.turn_id);
    dropKept((key) => key === `draft/${name}`);
    this.tell("erased", { quotes: () => name === this.current?.name });
  }

  close() {
    this.closed = true;
    this.#wire.close();
    for (const engagement of this.#connected) engagement.line.close();
  }

  #hold(overview) {
    this.overview = overview;
    this.#summaries = new Map(overview.engagements.map((summary) => [summary.name, summary]));
  }

  #moved(overview) {
    const before = this.overview;
    this.#hold(overview);
    for (const engagement of this.engagements) {
      const [was, is] = [before.engagements.find(({ name }) => name === engagement.name), this.summaryOf(engagement.name)];
      // Erasing an engagement also archives it, and that is all that a tab without its line is told.
      if (is?.archived && !was?.archived && overview.erasures !== before.erasures) this.dropTyped(engagement);
      if (was?.mark === is?.mark) continue;
      if (!engagement.line) {
        this.saves++;
        noteArrival();
      }
      // If it cannot be checked now, it keeps its old mark, and its next request is the check.
      engagement.standsAt(is?.mark).catch(() => engagement.items.doubt());
    }
    if (overview.grants !== before.grants) {
      for (const engagement of this.engagements) engagement.items.doubt();
      this.tell("grants");
    }
    if (overview.erasures !== before.erasures) this.forget();
    this.tell("overview", { before });
    this.changed();
  }

  /** Drops whatever was erased from all that this tab holds. */
  forget = serial(async () => {
    try {
      const gone = (await Promise.all(this.engagements.map((engagement) => engagement.forget()))).flat();
      const quotes = (text) => typeof text === "string" && gone.some((words) => words.length >= SHORTEST_QUOTE && text.includes(words));
      for (const { edits, outbox } of this.engagements) {
        for (const number of edits.numbers) if (quotes(edits.get(number).text)) edits.drop(number);
        for (const { turn, refusal } of outbox.entries) if (refusal && quotes(turn.text)) outbox.remove(turn.turn_id);
      }
      dropKept((key, value) => key.startsWith("draft/") && quotes(value));
      this.tell("erased", { quotes });
      this.changed();
    } catch {
      if (!this.closed) setTimeout(this.forget, RETRY_MS);
    }
  });
}
