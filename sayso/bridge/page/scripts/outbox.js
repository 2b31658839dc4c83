// This tab's turns that have no reply yet. Each keeps its turn_id, so sending it again is safe.

import { clientId, keep, newTurnId, recall } from "./tab.js";

// As in sayso/schemas/limits.py. Checked here too, since a huge frame would close the socket.
const TEXT_CHARS = 20_000;

const storageKey = (operator) => `outbox/${operator}`;

export function engagementsWithTurnsWaiting(operator) {
  return Object.keys(recall(storageKey(operator)) ?? {});
}

export class Outbox {
  /** Each is { turn, refusal }. A refused turn stays, so that its words are not lost. */
  entries;
  #key;
  #name;

  constructor(operator, name) {
    this.#key = storageKey(operator);
    this.#name = name;
    this.entries = this.#stored().get(name) ?? [];
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.refusal).map((entry) => entry.turn);
  }

  find(turnId) {
    return this.entries.find((entry) => entry.turn.turn_id === turnId);
  }

  add(text, seenSeq) {
    const turn = { type: "turn", turn_id: newTurnId(), text, client_id: clientId, seen_seq: seenSeq };
    const length = [...text].length;
    const refusal = length > TEXT_CHARS && `text has ${length} characters; the limit is ${TEXT_CHARS}`;
    this.entries.push({ turn, refusal });
    this.#store();
  }

  refuse(turnId, message) {
    const entry = this.find(turnId);
    if (entry) entry.refusal = message;
    this.#store();
  }

  remove(turnId) {
    const entry = this.find(turnId);
    if (!entry) return null;
    this.entries = this.entries.filter((other) => other !== entry);
    this.#store();
    return entry.turn;
  }

  #stored() {
    return new Map(Object.entries(recall(this.#key) ?? {}));
  }

  #store() {
    const all = this.#stored();
    if (this.entries.length) all.set(this.#name, this.entries);
    else all.delete(this.#name);
    keep(this.#key, Object.fromEntries(all));
  }
}
