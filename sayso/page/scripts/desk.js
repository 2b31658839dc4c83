// The store: all that the page knows of the operator's memory, and all that is typed but not sent.
// Views keep only names and numbers, and read the rest from here each time that they draw.
//
// Events: "change" when there is something to redraw, and "drawing" just before; "reply", "refused" and
// "connected" from an engagement; "overview" and "grants" when those have moved; "erased" once erased
// words are dropped; "notice" with something to tell the person.

import { Engagement } from "./engagement.js";
import { engagementsWithTurnsWaiting } from "./outbox.js";
import { scrubber } from "./scrub.js";
import { serial } from "./serial.js";
import { Steadiness } from "./steady.js";
import { UndoStack } from "./undo.js";
import { Wire } from "./wire.js";

const LINES_KEPT = 6;
const RETRY_MS = 2_000;

export class Desk extends EventTarget {
  /** The engagement on screen, if the view has one. */
  current = null;
  /** Grows whenever a saved note may have changed. */
  saves = 0;
  /** Whether a file's notes are being sent. */
  importing = false;
  /** The names of other people's engagements that this tab has listed, even if it has since lost them. */
  everShared = new Set();
  #closing = new AbortController();
  #engagements = new Map();
  #connected = new Set();
  #summaries;
  #wire;
  #frame = null;
  #otherTabs = new BroadcastChannel("sayso-erased");

  /** `root` is the document or shadow root that it is drawn in. `showHistory` opens an item's history, if there is a view for it. */
  constructor({ client, tab, overview, root, showHistory }) {
    super();
    Object.assign(this, { client, tab, showHistory, operator: client.operator, signal: this.#closing.signal });
    this.undoing = new UndoStack(this);
    this.steady = new Steadiness(root, (message) => this.notify(message), this.signal);
    this.#hold(overview);
    this.#wire = new Wire(client, {
      locate: async () => ["/overview/ws"],
      receive: (frame) => frame.type === "overview" && this.#moved(frame),
      lost: () => this.changed(),
    });
    this.#otherTabs.onmessage = ({ data }) => this.#scrub(data);
    for (const name of engagementsWithTurnsWaiting(tab)) this.engagement(name).connect();
    for (const name of tab.keptUnder("edits/")) this.engagement(name);
    // What was typed before a reload may have been erased since.
    if ((tab.recall("erasures") ?? overview.erasures) !== overview.erasures) this.forget();
    else tab.keep("erasures", overview.erasures);
  }

  get engagements() {
    return [...this.#engagements.values()];
  }

  get lost() {
    return this.#wire.state === "lost" || this.engagements.some((one) => one.line?.state === "lost");
  }

  /** How many drafts and unsettled pairs wait in Review. */
  get toReview() {
    return this.overview.waiting + this.overview.unsettled;
  }

  summaryOf(name) {
    return this.#summaries.get(name);
  }

  titleOf(name) {
    return this.summaryOf(name)?.title ?? name;
  }

  engagement(name) {
    if (!this.#engagements.has(name)) this.#engagements.set(name, new Engagement(this, name));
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
    if (!this.signal.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  on(type, signal, run) {
    this.addEventListener(type, ({ detail }) => run(detail), { signal });
  }

  /** `besides` adds to the last notice. */
  notify(message, { besides = false } = {}) {
    this.tell("notice", { message, besides });
  }

  changed() {
    this.#frame ??= requestAnimationFrame(() => this.#draw());
  }

  replied(engagement, turn, { batch = turn.turn_id, place }) {
    const { reply } = turn;
    if (reply.written.some((item) => item.state !== "discarded" && item.version > 1)) this.saves++;
    if (this.tab.sent(turn)) this.undoing.learn(engagement, turn, batch, place);
    else this.steady.noteArrival();
    if (reply.erased?.everything) this.dropTyped(engagement);
    if (reply.erased) this.forget();
    this.tell("reply", { engagement, turn, batch });
    // An action is about what is drawn. The next key may come before the next frame, and must find this tab's own work there.
    if (this.tab.sent(turn) && reply.written.length) this.#draw();
  }

  /** Of an engagement that was erased whole. */
  dropTyped({ name, outbox }) {
    for (const { turn, refusal } of outbox.entries) if (refusal) outbox.remove(turn.turn_id);
    this.tab.keep(`draft/${name}`, null);
    this.undoing.clear();
    this.tell("erased");
  }

  close() {
    this.#closing.abort();
    this.#wire.close();
    this.#otherTabs.close();
    for (const engagement of this.#connected) engagement.line.close();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    for (const engagement of this.#connected) engagement.seen = engagement.cursor;
    this.tell("drawing");
    this.steady.redraw(() => this.tell("change"));
  }

  #hold(overview) {
    this.overview = overview;
    for (const { name, owner } of overview.engagements) if (owner) this.everShared.add(name);
    this.#summaries = new Map(overview.engagements.map((summary) => [summary.name, summary]));
  }

  #moved(overview) {
    const before = this.overview;
    this.#hold(overview);
    for (const engagement of this.engagements) {
      const [was, is] = [before.engagements.find(({ name }) => name === engagement.name), this.summaryOf(engagement.name)];
      // No longer a member: nothing that was read there may stay.
      if (was?.owner && !is?.owner) return this.client.heed({ code: "other_record" });
      // Erasing an engagement also archives it, and that is all that a tab without its line is told.
      if (is?.archived && !was?.archived && overview.erasures !== before.erasures) this.dropTyped(engagement);
      if (was?.mark === is?.mark) continue;
      if (!engagement.line) {
        this.saves++;
        this.steady.noteArrival();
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
      const { erasures } = this.overview;
      const gone = (await Promise.all(this.engagements.map((engagement) => engagement.forget()))).flat();
      // Another tab may have these words in its box without ever having shown the note.
      if (gone.length) this.#otherTabs.postMessage(gone);
      this.#scrub(gone);
      this.tab.keep("erasures", erasures);
    } catch {
      if (!this.signal.aborted) setTimeout(this.forget, RETRY_MS);
    }
  });

  #scrub(gone) {
    const { tab } = this;
    const scrub = scrubber(gone);
    for (const { edits, outbox } of this.engagements) {
      edits.rewrite(scrub);
      outbox.rewriteRefused(scrub);
    }
    for (const name of tab.keptUnder("draft/")) tab.keep(`draft/${name}`, scrub(tab.recall(`draft/${name}`)));
    tab.drop((key) => key.startsWith("search/"));
    this.tell("erased");
    this.changed();
  }
}
