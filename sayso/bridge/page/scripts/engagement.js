// What the page knows of one engagement. It fires "change" when there is something to redraw,
// and "reply" as each reply arrives.

import { list } from "./api.js";
import { Items } from "./items.js";
import { Line } from "./line.js";
import { Outbox } from "./outbox.js";
import { sentFromHere } from "./tab.js";

const PAGE = 30;
const LARGEST_PAGE = 200;
const NUMBERS_LISTED = 20; // a reply that lists this many writes may have made more

export class Engagement extends EventTarget {
  /** By seq: { seq, turn_id, text, form, actor_kind, actor_name, received_at, reply }. */
  turns = new Map();
  loaded = false;
  /** Every reply up to this seq has arrived. */
  cursor = 0;
  /** Every reply up to this seq has been drawn. */
  seen = 0;
  #drawing = false;
  #behind = { words: false, items: false };
  #catchingUp = false;

  constructor(operator, name) {
    super();
    this.operator = operator;
    this.name = name;
    this.items = new Items(name);
    this.outbox = new Outbox(operator, name);
    this.line = new Line(this);
  }

  get ordered() {
    return [...this.turns.values()].sort((a, b) => a.seq - b.seq);
  }

  get latestReply() {
    return this.turns.get(this.cursor)?.reply;
  }

  /** The reply whose question this tab may answer. A turn on its way may yet drop that question. */
  get asking() {
    if (this.outbox.waiting.length) return null;
    const reply = this.ordered.findLast(sentFromHere)?.reply;
    return reply?.question ? reply : null;
  }

  say(text, seenSeq = this.seen) {
    this.outbox.add(text, seenSeq);
    this.line.flush();
    this.changed();
  }

  isSending(...texts) {
    return this.outbox.waiting.some((turn) => texts.includes(turn.text));
  }

  async load() {
    if (this.loaded) return;
    const turns = await this.#loadPage();
    const unanswered = turns.find((turn) => !turn.reply);
    this.cursor = unanswered ? unanswered.seq - 1 : (turns.at(-1)?.seq ?? 0);
    this.loaded = true;
    this.changed();
  }

  async loadEarlier() {
    await this.#loadPage(this.ordered[0].seq);
    this.changed();
  }

  /** Lets go of all but the newest turns. They can be loaded again. */
  keepLatest(count) {
    for (const turn of this.ordered.slice(0, -count)) this.turns.delete(turn.seq);
  }

  changed() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      this.seen = this.cursor;
      this.dispatchEvent(new Event("change"));
    });
  }

  /** A grant can be revoked from another engagement, and no reply in this one says so. */
  recheck() {
    this.#catchUp({ words: true, items: true });
  }

  connected() {
    this.recheck();
    this.dispatchEvent(new Event("connected"));
    this.changed();
  }

  accepted({ turn_id, seq }) {
    // Sent again after a reload, and answered so long ago that it is not on the first page.
    if (seq <= this.cursor && this.outbox.remove(turn_id)) this.changed();
  }

  refused(turnId, message) {
    this.outbox.refuse(turnId, message);
    this.changed();
  }

  answered(reply) {
    const { seq, turn_id } = reply;
    if (seq <= this.cursor) return this.accepted(reply);
    const sent = this.outbox.remove(turn_id);
    const words = sent && { text: sent.text, actor_kind: "human", received_at: new Date().toISOString() };
    const turn = { seq, turn_id, ...words, ...this.turns.get(seq), reply };
    this.turns.set(seq, turn);
    this.cursor = seq;
    this.items.learnFrom(reply);
    this.#catchUp({ words: turn.text == null, items: reply.written.length >= NUMBERS_LISTED });
    this.dispatchEvent(new CustomEvent("reply", { detail: turn }));
    this.changed();
  }

  async #loadPage(before) {
    const { history } = await list(this.name, "history", { before, limit: PAGE });
    const replies = history.flatMap((turn) => turn.reply ?? []);
    for (const reply of replies) this.items.learnFrom(reply);
    // Before drawing, so that no card shows a state that it has since left.
    const cards = replies.flatMap((reply) => [...reply.held, ...reply.written]);
    await this.items.reload(cards.map((card) => card.display_number));
    for (const turn of history) {
      this.turns.set(turn.seq, turn);
      if (turn.reply) this.outbox.remove(turn.turn_id);
    }
    return history;
  }

  /** Fetches what replies leave out: the words that others sent, and writes beyond those listed. */
  async #catchUp({ words, items }) {
    this.#behind.words ||= words;
    this.#behind.items ||= items;
    if (this.#catchingUp) return;
    this.#catchingUp = true;
    while (this.line.state === "open" && (this.#behind.words || this.#behind.items)) {
      const behind = this.#behind;
      this.#behind = { words: false, items: false };
      try {
        if (behind.words) await this.#loadWords();
        if (behind.items) await this.items.reload();
        this.changed();
      } catch {
        this.#behind = { words: true, items: true };
        await new Promise((resume) => setTimeout(resume, 2000));
      }
    }
    this.#catchingUp = false;
  }

  async #loadWords() {
    const missing = this.ordered.filter((turn) => turn.text == null).map((turn) => turn.seq);
    for (let after = missing[0] - 1; after < missing.at(-1); after += LARGEST_PAGE) {
      const limit = Math.min(missing.at(-1) - after, LARGEST_PAGE);
      for (const turn of (await list(this.name, "history", { after, limit })).history) {
        const known = this.turns.get(turn.seq);
        if (known) this.turns.set(turn.seq, { ...turn, reply: known.reply });
      }
    }
  }
}
