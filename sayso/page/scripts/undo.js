// Which of this tab's turns "undo" would reverse, in each engagement and across them.

const STEPS_KEPT = 200;

export class UndoStack {
  #desk;
  /** In the order that they were sent: { name, seq, batch, place }. */
  #steps;

  constructor(desk) {
    this.#desk = desk;
    this.#steps = (desk.tab.recall("undo") ?? []).filter((step) => step.client === desk.tab.id);
  }

  /** The seq of the turn that an undo in this engagement would reverse. */
  next(name) {
    return this.#steps.findLast((step) => step.name === name)?.seq;
  }

  get isEmpty() {
    return this.#steps.length === 0;
  }

  /** After something that cannot be undone, "undo" must not fall on an earlier action, wherever that was. */
  clear() {
    this.#steps = [];
    this.#desk.tab.keep("undo", null);
  }

  isLast(batch) {
    return this.#steps.at(-1)?.batch === batch;
  }

  learn(engagement, turn, batch, place) {
    const { name, desk: { tab } } = engagement;
    const { intent, classified_intent, written, imported, erased, outcome, seq } = turn.reply;
    const asked = engagement.ordered.findLast((other) => other.seq < seq && tab.sent(other))?.reply?.question;
    const wrote = written.length > 0 || imported?.held > 0;
    const undid = intent === "undo" || (classified_intent === "affirm" && asked?.kind === "undo");
    if (erased || outcome === "revoked" || (undid && outcome === "refused")) return this.clear();
    if (wrote && undid) {
      const last = this.next(name);
      this.#steps = this.#steps.filter((step) => step.name !== name || step.seq !== last);
    } else if (wrote) {
      const position = this.#steps.findLastIndex((step) => step.name === name || !(step.place > place)) + 1;
      this.#steps = this.#steps.toSpliced(position, 0, { name, seq, batch, place, client: tab.id }).slice(-STEPS_KEPT);
    }
    tab.keep("undo", this.#steps);
  }

  /** Undoes the last thing done here, however many turns and engagements it took. */
  async undoLast() {
    // A turn on its way may write nothing, and then the undo would fall on the one before.
    while (this.#desk.engagements.some((engagement) => engagement.outbox.waiting.length)) {
      await new Promise((resume) => this.#desk.addEventListener("change", resume, { once: true }));
    }
    const last = this.#steps.at(-1);
    if (!last) return this.#desk.notify("There is nothing to undo.");
    for (const { name } of this.#steps.filter((step) => step.batch === last.batch).reverse()) {
      this.#desk.engagement(name).order({ verb: "undo" }, { batch: `undo/${last.batch}` });
    }
  }
}
