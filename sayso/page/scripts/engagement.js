// What the page knows of one engagement, and the way to send it a turn.

import { engagementPath } from "./client.js";
import { Edits } from "./editor.js";
import { Items } from "./items.js";
import { Line } from "./line.js";
import { named, numbersIn, plainly } from "./orders.js";
import { Outbox } from "./outbox.js";
import { serial } from "./serial.js";
import { personName } from "./terms.js";
import { now } from "./time.js";

const PAGE = 30;
const LARGEST_PAGE = 200;
const NUMBERS_LISTED = 20; // a reply that lists this many writes may have made more

/** A mark starts with its seq. */
const later = (one, other) => (!one || parseInt(other, 10) > parseInt(one, 10) ? other : one);

export class Engagement {
  /** By seq: { seq, turn_id, text, form, order, erased, actor_kind, actor_name, received_at, reply }. */
  turns = new Map();
  line = null;
  loaded = false;
  /** Turns before this seq can still be loaded. Null if there are none. */
  earlier = null;
  /** Every reply up to this seq has arrived. */
  cursor = 0;
  /** Every reply up to this seq has been drawn. */
  seen = 0;
  #mark;
  #promised = new Map();

  constructor(desk, name) {
    this.desk = desk;
    this.name = name;
    this.#mark = desk.tab.recall(`mark/${name}`) ?? desk.summaryOf(name)?.mark;
    this.items = new Items(this);
    this.edits = new Edits(this);
    this.outbox = new Outbox(desk.tab, name);
  }

  get title() {
    return this.desk.titleOf(this.name);
  }

  get role() {
    return this.desk.summaryOf(this.name)?.role ?? "owner";
  }

  /** The person that a reply's `member` names: none is the owner. */
  nameOf(member) {
    const { operator } = this.desk;
    return personName(member ?? this.desk.summaryOf(this.name)?.owner ?? operator, operator);
  }

  /** Stands for the history that this tab has followed. A record without that history refuses it. */
  get mark() {
    return this.#mark;
  }

  /** Something has been read from the record at this mark. */
  reached(mark) {
    if (later(this.#mark, mark) === this.#mark) return;
    this.#mark = mark;
    this.desk.tab.keep(`mark/${this.name}`, mark);
  }

  get ordered() {
    return [...this.turns.values()].sort((a, b) => a.seq - b.seq);
  }

  /** The turns to show: another member's only if it wrote something. */
  get shown() {
    return this.ordered.filter(({ reply, overheard = reply?.overheard }) => !overheard || (reply && (reply.written.length || reply.seated || reply.imported || reply.erased)));
  }

  get latestReply() {
    return this.turns.get(this.cursor)?.reply;
  }

  get lastSent() {
    return this.ordered.findLast(this.desk.tab.sent);
  }

  /** The turn whose question this tab may answer. A turn on its way may yet drop that question. */
  get asking() {
    if (this.outbox.waiting.length) return null;
    const turn = this.lastSent;
    return turn?.reply?.question && new Date(turn.reply.question.expires_at) > now() ? turn : null;
  }

  /** The number of the card whose button led to a turn's question, if one did. */
  subjectOf(turn) {
    const numbers = numbersIn(turn.order);
    if (turn.order?.verb !== "replace_assertion") return numbers.length === 1 ? numbers[0] : null;
    // Replace is on a draft's card, or on the older of two saved notes.
    return this.items.get(numbers[1])?.state === "held" ? numbers[1] : numbers[0];
  }

  verbsSending(number) {
    return this.#ordersSending(number).map((order) => order.verb);
  }

  /** The text of this tab's last change to an item, while it has no reply. */
  sendingText(number) {
    return this.#ordersSending(number).findLast((order) => order.verb === "change_assertion")?.text;
  }

  /** Each way of sending gives the reply, or null if the turn was not taken. */
  say(text) {
    return this.#send({ text, form: "speech", seen_seq: this.seen });
  }

  bringIn(notes, batch) {
    return this.#send({ text: notes, form: "import" }, batch);
  }

  /** `items` are the cards as they were drawn: see sight.js. Turns of one `batch` are undone together. */
  order(order, { items = [], batch } = {}) {
    // Saving a draft that was shown as outdating a note leaves that pair unsettled.
    const outdates = (item) => (order.verb === "commit_assertion" ? this.items.outdating.get(item.display_number) : undefined);
    const text = JSON.stringify(items.length ? { ...order, items: items.map((item) => ({ ...named(item), outdates: outdates(item) })) } : order);
    const mark = items.map((item) => item.mark).reduce(later, null);
    // An order that names versions needs no more; an answer is bound to the replies shown.
    const seen_seq = order.verb === "affirm" ? this.seen : undefined;
    return this.#send({ text, form: "command", seen_seq, mark }, batch);
  }

  get(part, query) {
    return this.desk.client.get(`${engagementPath(this.name)}/${part}`, { ...query, mark: this.mark });
  }

  /** One page of its history, assertions, grants or briefs. */
  async list(part, query) {
    try {
      return await this.get(part, query);
    } catch (refusal) {
      // An engagement does not exist until its first turn.
      if (refusal.status === 404) return { [part]: [], next: null };
      throw refusal;
    }
  }

  changed() {
    this.desk.changed();
  }

  connect() {
    this.line ??= new Line(this);
    this.desk.using(this);
  }

  disconnect() {
    this.line?.close();
    this.line = null;
    this.loaded = false;
    this.turns.clear();
  }

  async load() {
    if (this.loaded) return;
    const turns = await this.#loadPage();
    const unanswered = turns.find((turn) => !turn.reply);
    this.cursor = unanswered ? unanswered.seq - 1 : (turns.at(-1)?.seq ?? 0);
    this.reached(this.latestReply?.mark);
    this.loaded = true;
    this.changed();
  }

  async loadEarlier() {
    await this.#loadPage(this.earlier);
    this.changed();
  }

  /** Lets go of all but the newest turns. They can be loaded again. */
  keepLatest(count) {
    for (const turn of this.ordered.slice(0, -count)) {
      this.turns.delete(turn.seq);
      this.earlier = turn.seq + 1;
    }
  }

  /** The overview's word on where it stands. With a line, replies say the same and more. */
  async standsAt(mark) {
    if (this.line?.state === "open" && mark) return;
    // Refused if the new history does not continue the old.
    if (this.mark && mark !== this.mark) await this.list("assertions", { limit: 1 });
    if (!this.line) this.reached(mark);
    this.items.doubt();
  }

  /** Fetches again all that it holds, after an erasure. Gives the texts that are gone. */
  async forget() {
    const before = this.ordered;
    await this.items.reload([...this.items.numbers, ...this.edits.numbers]);
    await this.#reloadTurns(before);
    const unsaid = before.filter((turn) => this.turns.get(turn.seq)?.erased).map((turn) => turn.text);
    return [...this.items.takeErased(), ...unsaid].filter(Boolean);
  }

  connected() {
    this.#loadWords().catch(() => {});
    this.items.doubt();
    this.desk.tell("connected", { engagement: this });
  }

  refused(turnId, message) {
    const entry = this.outbox.find(turnId);
    // Only typed words need keeping: a button can be pressed again.
    if (entry.turn.form === "speech") this.outbox.refuse(turnId, message);
    else this.outbox.remove(turnId);
    this.#keepPromise(turnId, null);
    this.desk.tell("refused", { engagement: this, entry, message });
    this.changed();
  }

  answered(reply) {
    const { seq, turn_id } = reply;
    const sent = this.outbox.answered(reply);
    this.#keepPromise(turn_id, reply);
    this.changed();
    // Sent again after a reload, and answered so long ago that it is not on the first page.
    if (seq <= this.cursor) return;
    const turn = { seq, turn_id, ...(sent && wordsOf(sent)), ...(reply.overheard && { text: "", received_at: rightNow() }), ...this.turns.get(seq), reply };
    this.turns.set(seq, turn);
    this.cursor = seq;
    this.reached(reply.mark);
    this.items.learnFrom(reply);
    if (sent) this.items.wrote(reply.written);
    if (reply.written.length >= NUMBERS_LISTED) this.items.doubt();
    // If this fails the line is lost too, and they are fetched as it comes back.
    if (turn.text == null) this.#loadWords().catch(() => {});
    this.desk.replied(this, turn, sent ?? {});
  }

  #send(fields, batch) {
    const { turn, refusal } = this.outbox.add({ ...fields, mark: fields.mark ?? this.mark ?? undefined }, batch);
    const reply = new Promise((resolve) => this.#promised.set(turn.turn_id, resolve));
    if (refusal) this.refused(turn.turn_id, refusal);
    this.connect();
    this.line.flush();
    this.changed();
    return reply;
  }

  #keepPromise(turnId, reply) {
    this.#promised.get(turnId)?.(reply);
    this.#promised.delete(turnId);
  }

  #ordersSending(number) {
    return this.outbox.waiting.filter((entry) => numbersIn(entry.order).includes(number)).map((entry) => entry.order);
  }

  async #loadPage(before) {
    const { history, next } = await this.list("history", { before, limit: PAGE });
    // A page may have had only other members' questions, which are left out.
    if (!history.length && next) return this.#loadPage(next);
    this.earlier = next;
    const replies = history.flatMap((turn) => turn.reply ?? []);
    // Before drawing, so that no card shows a state that it has since left.
    await this.items.reload(replies.flatMap((reply) => this.items.learnFrom(reply)));
    for (const turn of history) this.turns.set(turn.seq, fromHistory(turn));
    for (const reply of replies) {
      if (this.outbox.answered(reply)) this.#keepPromise(reply.turn_id, reply);
    }
    return history;
  }

  /** A reply does not carry the words that another client sent. */
  #loadWords = serial(() => this.#reloadTurns(this.ordered.filter((turn) => turn.text == null)));

  async #reloadTurns(turns) {
    const last = turns.at(-1)?.seq;
    for (let after = turns[0]?.seq - 1; after !== null && after < last; ) {
      const page = await this.list("history", { after, limit: Math.min(last - after, LARGEST_PAGE) });
      for (const turn of page.history) {
        const known = this.turns.get(turn.seq);
        if (known) this.turns.set(turn.seq, { ...fromHistory(turn), reply: known.reply && (turn.reply ?? known.reply) });
      }
      after = page.next;
    }
    this.changed();
  }
}

const rightNow = () => new Date(now()).toISOString();

const fromHistory = ({ command, ...turn }) => ({ ...turn, order: command ? JSON.parse(command) : null });

function wordsOf({ turn, order }) {
  const text = order ? plainly(order) : turn.text;
  return { text, form: turn.form, order, actor_kind: "human", received_at: rightNow() };
}
