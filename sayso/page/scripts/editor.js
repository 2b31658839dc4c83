// Changing an item's text on its card. What is typed outlasts a reload and a change of view.

import { action, h } from "./dom.js";

/** The changes being typed in one engagement. */
export class Edits {
  /** By number: { text, base, item, seq }. `base` is the text that it began from, and `item` the card of that time. */
  #open;
  #engagement;

  constructor(engagement) {
    this.#engagement = engagement;
    this.#open = new Map(engagement.desk.tab.recall(this.#key) ?? []);
  }

  get numbers() {
    return [...this.#open.keys()];
  }

  get(number) {
    return this.#open.get(number);
  }

  /** The edit, if it shows on the card in this exchange. Outside the conversation there is no `seq`. */
  at(number, seq) {
    const edit = this.get(number);
    return edit && (!seq || !edit.seq || edit.seq === seq) ? edit : null;
  }

  /** `seq` is the exchange to show it in, since a conversation may have the card more than once. */
  begin(item, seq, text) {
    const { display_number: number, version, mark } = item;
    const base = this.#engagement.sendingText(number) ?? item.content;
    this.#open.set(number, { text: text ?? base, base, item: { display_number: number, version, mark }, seq });
    this.#store();
  }

  write(number, text) {
    this.get(number).text = text;
    this.#store();
  }

  /** Leaves alone an edit whose note still says what `rewrite` would take out. */
  rewrite(rewrite) {
    for (const [number, edit] of this.#open) {
      const text = rewrite(edit.text);
      if (text !== edit.text && rewrite(edit.base) === edit.base) this.#open.set(number, { ...edit, text });
    }
    this.#store();
  }

  drop(number) {
    this.#open.delete(number);
    this.#store();
  }

  submit(number) {
    const { text: typed, base, item: begunOn, seq } = this.get(number);
    const [engagement, text] = [this.#engagement, typed.trim()];
    this.drop(number);
    if (!text || text === base) return;
    // If someone else has changed it meanwhile, the version that it began from gets this refused.
    const present = () => engagement.items.get(number);
    const item = (engagement.sendingText(number) ?? present().content) === base ? present() : begunOn;
    engagement.order({ verb: "change_assertion", text }, { items: [item] }).then((reply) => {
      const lost = !reply || ["refused", "failed"].includes(reply.outcome);
      if (lost && !this.get(number) && present().state !== "erased") this.begin(present(), seq, text);
      engagement.changed();
    });
  }

  get #key() {
    return `edits/${this.#engagement.name}`;
  }

  #store() {
    this.#engagement.desk.tab.keep(this.#key, this.#open.size ? [...this.#open] : null);
  }
}

/** A form around one field. Enter submits it and Escape cancels. */
export function inlineForm(field, label, { submit, cancel }) {
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      event.preventDefault();
      cancel();
    }
    // A phone's keyboard has no Shift+Enter, and the button is within reach.
    if (field.localName === "textarea" && matchMedia("(pointer: fine)").matches) submitOnEnter(event);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(field.value.trim());
  };
  return h("form.editor", { onsubmit }, field, h("div.actions", {}, h("button.primary", {}, label), action("Cancel", cancel)));
}

export function editor({ edits }, number, closed) {
  const finish = (how) => () => {
    edits[how](number);
    closed();
  };
  const oninput = () => edits.write(number, field.value);
  const field = h("textarea", { "aria-label": `New text for ${number}`, dir: "auto", rows: 2, required: true, oninput }, edits.get(number).text);
  return inlineForm(field, "Update", { submit: finish("submit"), cancel: finish("drop") });
}

/** Scrolls a form that is being typed in clear of a phone's keyboard. */
export const showTyping = (root) => root.activeElement?.closest(".editor")?.scrollIntoView({ block: "nearest" });

export function submitOnEnter(event) {
  // Enter also confirms a word in an input method, and that must not send it.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}
