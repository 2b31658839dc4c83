// Drafts picked to be decided together, each as it was when picked.

import { randomId } from "./client.js";
import { action, h } from "./dom.js";
import { counted } from "./terms.js";

const ITEMS_PER_TURN = 2_000; // as in sayso/schemas/limits.py
const DEEDS = { commit_assertion: "Save", discard_held: "Discard" };

/** Saving these gives authority, changes a saved note or keeps a secret, so each is looked at alone. */
const needsOwnLook = (item) => item.kind === "grant" || Boolean(item.replaces) || item.secret;

export class Selection {
  /** Set while those that were never on screen wait for a yes: { verb, batch }. */
  asking = null;
  #desk;
  #picked = new Map();

  constructor(desk) {
    this.#desk = desk;
  }

  get size() {
    return this.#picked.size;
  }

  has(engagement, number) {
    return this.#picked.has(`${engagement.name}/${number}`);
  }

  add(engagement, item, seen) {
    this.#picked.set(`${engagement.name}/${item.display_number}`, { engagement, item, seen });
    this.asking = null;
  }

  delete(engagement, number) {
    this.#picked.delete(`${engagement.name}/${number}`);
    if (!this.size) this.asking = null;
    this.#desk.changed();
  }

  clear() {
    this.#picked.clear();
    this.asking = null;
    this.#desk.changed();
  }

  /** Lets go of one that has been decided or changed since it was picked. */
  check(engagement, number) {
    const picked = this.#picked.get(`${engagement.name}/${number}`);
    if (picked && engagement.items.get(number).version > picked.item.version) this.delete(engagement, number);
  }

  /** Decides those that were seen. The others stay picked until `unread` is asked for by name. */
  async decide(verb, { unread = false, batch = randomId() } = {}) {
    const picked = [...this.#picked.values()];
    const isLeftOut = ({ engagement, item }) => verb === "commit_assertion" && (needsOwnLook(item) || engagement.edits.get(item.display_number));
    const { chosen = [], unseen = [], left = [] } = Object.groupBy(picked, (one) => (isLeftOut(one) ? "left" : one.seen || unread ? "chosen" : "unseen"));
    this.clear();
    for (const { engagement, item } of unseen) this.add(engagement, item, false);
    this.asking = unseen.length ? { verb, batch } : null;
    const replies = [];
    for (const [engagement, own] of Map.groupBy(chosen, (one) => one.engagement)) {
      const items = own.map(({ item }) => item);
      while (items.length) replies.push(engagement.order({ verb }, { items: items.splice(0, ITEMS_PER_TURN), batch }));
    }
    await Promise.all(replies);
    const why = "a grant, a change to a saved note, a credential or an unfinished edit is saved from its own card";
    if (left.length) this.#desk.notify(`${counted(left.length, "draft")} left waiting: ${why}.`, { besides: chosen.length > 0 });
  }

  /** The question about those that were not seen. */
  unreadButtons(decide = (...how) => this.decide(...how)) {
    const { verb, batch } = this.asking;
    return [
      h("b", { role: "status" }, `${counted(this.size, "draft")} not yet read`),
      action([`${DEEDS[verb]} unread`, h("kbd", { "aria-hidden": "true" }, "y")], () => decide(verb, { unread: true, batch }), { look: "outlined", key: "y" }),
      action("Leave", () => this.clear(), { key: "n" }),
    ];
  }
}
