// The drafts picked in Review, each at the version that was picked, and deciding them together.

import { announce } from "./notice.js";
import { named } from "./orders.js";
import { randomId } from "./tab.js";
import { counted } from "./terms.js";

const ITEMS_PER_TURN = 2_000; // as in sayso/schemas/limits.py

/** Saving these gives authority, changes a saved note or keeps a secret, so each is looked at alone. */
const needsOwnLook = (item) => item.kind === "grant" || Boolean(item.replaces) || item.secret;

export class Selection {
  #picked = new Map();

  get size() {
    return this.#picked.size;
  }

  has(key) {
    return this.#picked.has(key);
  }

  add(key, engagement, item) {
    this.#picked.set(key, { engagement, item: named(item), alone: needsOwnLook(item) });
  }

  delete(key) {
    this.#picked.delete(key);
  }

  clear() {
    this.#picked.clear();
  }

  /** Lets go of those that have been decided or changed since they were picked. */
  prune(rows) {
    for (const { key, engagement, number } of rows) {
      if (!this.has(key) || engagement.items.get(number).version <= this.#picked.get(key).item.version) continue;
      this.delete(key);
      engagement.changed();
    }
  }

  async decide(verb) {
    const picked = [...this.#picked.values()];
    const chosen = picked.filter(({ alone }) => verb !== "commit_assertion" || !alone);
    const batch = randomId();
    const replies = [];
    this.clear();
    for (const [engagement, own] of Map.groupBy(chosen, (one) => one.engagement)) {
      const items = own.map(({ item }) => item);
      while (items.length) replies.push(engagement.act({ verb, items: items.splice(0, ITEMS_PER_TURN) }, batch));
    }
    await Promise.all(replies);
    const left = picked.length - chosen.length;
    const why = "a grant, a change to a saved note or a credential is saved from its own card";
    if (left) announce(`${counted(left, "draft")} left waiting: ${why}.`, { besides: chosen.length > 0 });
  }
}
