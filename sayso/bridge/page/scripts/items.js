// The present state of each item that the page has met. Only the server's data comes in here.

import { list } from "./api.js";

const NUMBERS_PER_REQUEST = 200;

export class Items {
  #name;
  #known = new Map();

  constructor(name) {
    this.#name = name;
  }

  get(number) {
    return this.#known.get(number);
  }

  /** Replies and fetches arrive in any order, and the highest version is the present one. */
  learn({ display_number, kind, content, version, grant, proposed_by, state }) {
    if (this.get(display_number)?.version >= version) return;
    this.#known.set(display_number, { display_number, kind, content, version, grant, proposed_by, state });
  }

  learnFrom(reply) {
    for (const card of reply.held) this.learn({ ...card, state: "held" });
    for (const card of reply.written) this.learn(card);
  }

  /** Asks again about the items that can still change, for changes that no reply lists. */
  async reload(numbers = this.#known.keys()) {
    const open = [...new Set(numbers)].filter((n) => ["held", "committed"].includes(this.get(n).state));
    while (open.length) {
      const batch = open.splice(0, NUMBERS_PER_REQUEST);
      const page = await list(this.#name, "assertions", { numbers: batch.join(), limit: batch.length });
      for (const assertion of page.assertions) this.learn(assertion);
    }
  }
}
