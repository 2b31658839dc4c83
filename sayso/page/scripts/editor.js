// Changing an item's text on its card. What is typed outlasts a reload and a change of view.

import { action, h } from "./dom.js";
import { named } from "./orders.js";
import { keep, recall } from "./tab.js";

/** The changes being typed in one engagement. */
export class Edits {
  /** By number: { text, base, version, seq }. `base` is the text that it began from. */
  #open;
  #engagement;

  constructor(engagement) {
    this.#engagement = engagement;
    this.#open = new Map(recall(this.#key) ?? []);
  }

  get numbers() {
    return [...this.#open.keys()];
  }

  get(number) {
    return this.#open.get(number);
  }

  /** `seq` is the exchange to show it in, since a conversation may have the card more than once. */
  begin(number, seq, text) {
    const base = this.#engagement.textToBe(number);
    this.#open.set(number, { text: text ?? base, base, version: this.#engagement.items.get(number).version, seq });
    this.#store();
  }

  write(number, text) {
    this.get(number).text = text;
    this.#store();
  }

  drop(number) {
    this.#open.delete(number);
    this.#store();
  }

  submit(number) {
    const { text: typed, base, version, seq } = this.get(number);
    const [engagement, text] = [this.#engagement, typed.trim()];
    this.drop(number);
    if (!text || text === base) return;
    // If someone else has changed it meanwhile, the version that it began from gets this refused.
    const item = engagement.textToBe(number) === base ? named(engagement.items.get(number)) : { number, version };
    engagement.order({ verb: "change_assertion", items: [item], text }).then((reply) => {
      const lost = !reply || ["refused", "failed"].includes(reply.outcome);
      if (lost && !this.get(number) && engagement.items.get(number).state !== "erased") this.begin(number, seq, text);
      engagement.changed();
    });
  }

  /** Before drafts are saved, so that each is saved as its editor shows it. */
  submitFor(isAboutToBeSaved) {
    const isHeld = (number) => this.#engagement.items.get(number)?.state === "held";
    for (const number of this.numbers.filter(isHeld).filter(isAboutToBeSaved)) this.submit(number);
  }

  get #key() {
    return `edits/${this.#engagement.name}`;
  }

  #store() {
    keep(this.#key, this.#open.size ? [...this.#open] : null);
  }
}

export function editor(engagement, number, closed) {
  const { edits } = engagement;
  const finish = (how) => (event) => {
    event?.preventDefault();
    edits[how](number);
    closed();
  };
  const field = h("textarea", {
    "aria-label": `New text for ${number}`,
    dir: "auto",
    rows: 2,
    required: true,
    oninput: () => edits.write(number, field.value),
    onkeydown(event) {
      if (event.key === "Escape") finish("drop")(event);
      // A phone's keyboard has no Shift+Enter, and Update is within reach.
      else if (matchMedia("(pointer: fine)").matches) submitOnEnter(event);
    },
  });
  field.value = edits.get(number).text;
  return h("form.editor", { onsubmit: finish("submit") }, field,
    h("div.actions", {}, h("button.primary", {}, "Update"), action("Cancel", finish("drop"))));
}

export function submitOnEnter(event) {
  // Enter also confirms a word in an input method, and that must not send it.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}
