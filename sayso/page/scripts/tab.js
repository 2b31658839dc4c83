// What belongs to one tab: its client id, and what it keeps over a reload.

import { randomId } from "./client.js";

export class Tab {
  #storage;

  /** `storage` is sessionStorage, or a plain object if nothing should outlast the page. */
  constructor(storage) {
    this.#storage = storage;
    // "Duplicate tab" copies the storage while it is marked as in use. The copy needs an id of its
    // own, or it could answer the original's questions.
    const isCopy = this.recall("in-use") && !document.wasDiscarded;
    this.id = (!isCopy && this.recall("client")) || `tab-${randomId()}`;
    this.keep("client", this.id);
    this.keep("in-use", true);
    addEventListener("pageshow", () => this.keep("in-use", true));
    addEventListener("pagehide", () => this.keep("in-use", null));
  }

  recall(key) {
    return JSON.parse(this.#storage[key] ?? null);
  }

  keep(key, value) {
    try {
      if (value == null) delete this.#storage[key];
      else this.#storage[key] = JSON.stringify(value);
    } catch {
      // Storage is full. Everything still works until the page is reloaded.
    }
  }

  /** What follows `prefix` in each key that starts with it. */
  keptUnder(prefix) {
    return Object.keys(this.#storage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  }

  drop(unwanted = () => true) {
    for (const key of this.keptUnder("")) if (!["client", "in-use"].includes(key) && unwanted(key)) this.keep(key, null);
  }

  newTurnId() {
    return `${this.id}.${randomId()}`;
  }

  sent = (turn) => turn.actor_kind === "human" && turn.turn_id.startsWith(`${this.id}.`);
}

export function sameTab(one, other) {
  const tab = one.turn_id.match(/^tab-\w+\./)?.[0];
  return Boolean(tab) && other.actor_kind === "human" && other.turn_id.startsWith(tab);
}
