// The drafts that Review has fetched. A row never moves: one that is decided keeps its place, and an arrival goes last.

import { may } from "./roles.js";
import { serial } from "./serial.js";

const PAGE = 50;
const LONG = 200;
const SELECTED_PER_REQUEST = 500;
const RECOUNT_MS = 1_500;
const OVERLAP = 20; // drafts leave while a page is being asked for, and that moves its offset

export class Queue {
  /** Each is { engagement, number, group, saidAt, repeats, arrived }. `repeats` is true below its near twin. */
  rows = [];
  /** The server's last answer, for its total and facets. */
  answer = null;
  #desk;
  #filters;
  #byKey = new Map();
  #atEnd = false;
  #wasReadWhole = false;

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

  rowOf(engagement, number) {
    return this.#byKey.get(`${engagement.name}/${number}`);
  }

  /** Puts one draft first, whatever its turn. */
  async startWith(engagement, number) {
    this.#add((await this.#desk.client.get("/review", { engagement, number })).drafts);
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
    this.answer = await this.#desk.client.get("/review", { ...this.#filters, limit: 1 });
    if (this.#atEnd) await this.#findMissing();
  });

  /** Every draft that fits the filters. Not from the review route, which would group them all for each page. */
  async everything() {
    const { engagement: only, proposer, own, source } = this.#filters;
    const fits = (draft) => (own ? !draft.proposed_by : !proposer || draft.proposed_by === proposer)
      && (!source || draft.source?.replace(/:\d+$/, "") === source);
    const drafts = [];
    for (const { name, waiting } of this.#desk.overview.engagements) {
      if (!waiting || (only && name !== only)) continue;
      const engagement = this.#desk.engagement(name);
      for (let after = 0; after !== null; ) {
        const page = await engagement.items.fetch({ state: "held", after, limit: SELECTED_PER_REQUEST });
        drafts.push(...page.numbers.map((number) => ({ engagement, item: engagement.items.get(number) })).filter(({ item }) => fits(item) && may(engagement, item, "discard_held")));
        after = page.next;
      }
    }
    return drafts;
  }

  async #findMissing() {
    const had = this.rows.length;
    // A long list is read again only if its count says that something is missing.
    const waiting = this.rows.filter(Queue.waits).length;
    if (this.answer.total > (waiting > LONG ? waiting : 0)) await this.#readFrom(0, () => this.rows.length >= had + PAGE);
  }

  async #readFrom(start, enough) {
    for (let offset = start; offset !== null && !enough(); offset = this.answer.next) {
      this.answer = await this.#desk.client.get("/review", { ...this.#filters, offset, limit: PAGE });
      this.#add(this.answer.drafts);
      this.#atEnd = this.answer.next === null;
      this.#wasReadWhole ||= this.#atEnd;
    }
  }

  #add(drafts) {
    for (const draft of drafts) {
      const [engagement, number, { group }] = [this.#desk.engagement(draft.engagement), draft.display_number, draft];
      engagement.items.learn({ ...draft, state: "held" }, draft.mark);
      if (this.rowOf(engagement, number)) continue;
      const row = { engagement, number, group, saidAt: draft.said_at, repeats: this.rows.at(-1)?.group === group, arrived: this.#wasReadWhole };
      this.#byKey.set(`${engagement.name}/${number}`, row);
      this.rows.push(row);
    }
  }
}
