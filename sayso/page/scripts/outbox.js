// This tab's turns that have no reply yet. Each keeps its turn_id, so sending it again is safe.

import { timeZone } from "./client.js";
import { numbersIn } from "./orders.js";

// As in sayso/schemas/limits.py. Checked here too, since a huge frame would close the socket.
const TEXT_CHARS = 20_000;

const stored = (tab) => new Map(tab.recall("outbox") ?? []);

export const engagementsWithTurnsWaiting = (tab) => [...stored(tab).keys()];

/** After the record has changed under this tab, nothing is sent, and what was typed can be taken back. */
export function strandedTurns(tab) {
  const strand = (entry) => ({ ...entry, refusal: "Sayso's record changed before this was sent." });
  return [...stored(tab)].map(([name, entries]) => [name, entries.filter(({ turn }) => turn.form === "speech").map(strand)]);
}

export class Outbox {
  /** Each is { turn, order, batch, place, refusal }. A refused turn stays, so that its words are not lost. */
  entries;
  #tab;
  #name;

  constructor(tab, name) {
    this.#tab = tab;
    this.#name = name;
    this.entries = stored(tab).get(name) ?? [];
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  find(turnId) {
    return this.entries.find((entry) => entry.turn.turn_id === turnId);
  }

  /** The first turn that Sayso lacks, unless it must first learn what an earlier one did to its items. */
  next(accepted) {
    const { waiting } = this;
    const position = waiting.findIndex((entry) => !accepted.has(entry.turn.turn_id));
    if (position < 0) return null;
    const mine = new Set(numbersIn(waiting[position].order));
    const overlaps = (entry) => numbersIn(entry.order).some((number) => mine.has(number));
    return waiting.slice(0, position).some(overlaps) ? null : waiting[position].turn;
  }

  add(fields, batch) {
    const turn = { type: "turn", turn_id: this.#tab.newTurnId(), client_id: this.#tab.id, time_zone: timeZone(), ...fields };
    const order = turn.form === "command" ? JSON.parse(turn.text) : null;
    const length = turn.form === "import" ? 0 : [...((order ?? turn).text ?? "")].length;
    const refusal = length > TEXT_CHARS && `text has ${length} characters; the limit is ${TEXT_CHARS}`;
    // Counts this tab's turns across engagements, whose replies may come back in another order.
    const place = (this.#tab.recall("sent") ?? 0) + 1;
    this.#tab.keep("sent", place);
    const entry = { turn, order, batch: batch ?? turn.turn_id, place, refusal };
    this.entries.push(entry);
    this.#store();
    return entry;
  }

  refuse(turnId, message) {
    const entry = this.find(turnId);
    if (entry) entry.refusal = message;
    this.#store();
  }

  rewriteRefused(rewrite) {
    for (const { turn, refusal } of this.entries) if (refusal) turn.text = rewrite(turn.text);
    this.#store();
  }

  /** Takes a turn out. Orders that were given on top of it now name the versions that it wrote. */
  answered(reply) {
    const entry = this.find(reply.turn_id);
    if (!entry) return null;
    const written = new Map(reply.written.map((item) => [item.display_number, item.version]));
    const followed = new Set(numbersIn(entry.order).filter((number) => written.has(number)));
    for (const later of this.entries.slice(this.entries.indexOf(entry) + 1)) {
      const items = later.order?.items?.filter((item) => followed.has(item.number)) ?? [];
      for (const item of items) item.version = written.get(item.number);
      if (items.length) later.turn.text = JSON.stringify(later.order);
    }
    this.remove(reply.turn_id);
    return entry;
  }

  remove(turnId) {
    this.entries = this.entries.filter((entry) => entry.turn.turn_id !== turnId);
    this.#store();
  }

  #store() {
    const all = stored(this.#tab);
    if (this.entries.length) all.set(this.#name, this.entries);
    else all.delete(this.#name);
    this.#tab.keep("outbox", [...all]);
  }
}
