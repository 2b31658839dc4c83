// What a recall or a list found, below its reply.

import { card } from "./card.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { badges, particulars } from "./terms.js";
import { moment } from "./time.js";

/** The notes that answer a question, then those that are only near it. */
export function recollections(engagement, { recalled, related }) {
  const tier = (label, notes) => notes.length > 0 && h("div.cards", { role: "group", "aria-label": label },
    notes === related && h("p.eyebrow", {}, label),
    notes.map((note) => quotation(engagement, note, notes === related)));
  return [tier("Answer", recalled), tier("Related, but not an answer", related)];
}

export function listing(engagement, { listed, seq }) {
  const entry = (item) => (
    item.engagement === engagement.name ? card(engagement, item.display_number, { seq }) : quotation(engagement, item)
  );
  return listed.length > 0 && h("div.cards", { role: "group", "aria-label": "List" }, listed.map(entry));
}

/** A note as the reply quoted it. Its history has what it says now. */
function quotation({ desk, name }, note, near = false) {
  const { engagement: home, display_number: number, kind, content, earlier, said_at } = note;
  const label = `${kind === "grant" ? "Grant" : "Note"} ${number}${home === name ? "" : ` in ${desk.titleOf(home)}`}`;
  return h(near ? "div.quotation.near" : "div.quotation", {},
    content ? h("p.words", { dir: "auto" }, content) : h("p.aside", {}, "Its words were erased for good."),
    content && particulars({ ...note, source: null }),
    h("p.heading", {},
      h("button.history", { onclick: () => desk.showHistory(home, number) }, icon("clock"), label),
      h("span.aside", {}, moment(said_at)),
      badges(note),
      earlier && h("span.badge", {}, "An earlier version")));
}
