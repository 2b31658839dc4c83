// The drafts that Review has fetched, in the server's order. One that is decided keeps its place.

import { get } from "./api.js";
import { serial } from "./serial.js";

const PAGE = 50;
const LONG = 200;
const SELECTED_PER_REQUEST = 500;
const RECOUNT_MS = 1_500;
const OVERLAP = 20; // drafts leave while a page is being asked for, and that moves its offset

const keyOf = (draft) => `${draft.engagement}/${draft.display_number}`;

export class Queue {
  /** Each is { key, engagement, number, group, saidAt, repeats }. `repeats` is true below its near twin. */
  rows = [];
  /** The server's last answer, for its total and facets. */
  answer = null;
  #desk;
  #filters;
  #keys = new Set();
  #atEnd = false;

  constructor(desk, filters) {
    this.#desk = desk;
    this.#filters = filters;
  }

  /** How many fit the filters. Without any, the overview knows sooner. */
  get total() {
    const filtered = Object.values(this.#filters).some(Boolean);
    return this.answer && (filtered ? this.answer.total : this.#desk.overview.waiting);
  }

  get hasMore() {
    return this.answer !== null && !this.#atEnd;
  }

  static waits = (row) => row.engagement.items.get(row.number).state === "held";

  /** Puts one draft first, whatever its turn. */
  async startWith(engagement, number) {
    this.#add((await get("/review", { engagement, number })).drafts);
  }

  more = serial(async () => {
    const had = this.rows.length;
    const from = Math.max(0, this.rows.filter(Queue.waits).length - OVERLAP);
    await this.#readFrom(from, () => this.rows.length > had);
    if (this.#atEnd && from > 0) await this.#findMissing();
  });

  /** After something moved: the counts, and at the end of the list whatever has joined it. */
  refresh = serial(async () => {
    // Counting a long queue is dear, so one count serves several decisions.
    if (this.answer?.waiting > LONG) await new Promise((resume) => setTimeout(resume, RECOUNT_MS));
    this.answer = await get("/review", { ...this.#filters, limit: 1 });
    if (this.#atEnd) await this.#findMissing();
  });

  /** Every draft that fits the filters. Not from the review route, which would group them all for each page. */
  async everything() {
    const { engagement: only, proposer, own, source } = this.#filters;
    const fits = (draft) => (own ? !draft.proposed_by : !proposer || draft.proposed_by === proposer)
      && (!source || draft.source?.replace(/:\d+$/, "") === source);
    const drafts = [];
    for (const { name, held } of this.#desk.overview.engagements) {
      if (!held || (only && name !== only)) continue;
      for (let after = 0; after !== null; ) {
        const page = await this.#desk.engagement(name).list("assertions", { state: "held", after, limit: SELECTED_PER_REQUEST });
        drafts.push(...page.assertions.filter(fits).map((draft) => ({ ...draft, engagement: name })));
        after = page.next;
      }
    }
    return drafts.map((draft) => ({ ...draft, key: keyOf(draft) }));
  }

  async #findMissing() {
    const had = this.rows.length;
    // A long list is read again only if its count says that something is missing.
    const waiting = this.rows.filter(Queue.waits).length;
    if (this.answer.total > (waiting > LONG ? waiting : 0)) await this.#readFrom(0, () => this.rows.length >= had + PAGE);
  }

  async #readFrom(start, enough) {
    for (let offset = start; offset !== null && !enough(); offset = this.answer.next) {
      this.answer = await get("/review", { ...this.#filters, offset, limit: PAGE });
      this.#add(this.answer.drafts);
      this.#atEnd = this.answer.next === null;
    }
  }

  #add(drafts) {
    for (const draft of drafts) {
      const engagement = this.#desk.engagement(draft.engagement);
      engagement.mark ??= draft.mark;
      engagement.items.learn({ ...draft, state: "held" });
      if (this.#keys.has(keyOf(draft))) continue;
      this.#keys.add(keyOf(draft));
      const row = { key: keyOf(draft), engagement, number: draft.display_number, group: draft.group, saidAt: draft.said_at };
      const kin = draft.group_size > 1 ? this.rows.findLastIndex((other) => other.group === draft.group) : -1;
      this.rows.splice(kin < 0 ? this.rows.length : kin + 1, 0, { ...row, repeats: kin >= 0 });
    }
  }
}
