// A reply's parts: sentences, notes and changes, drawn in the order that the server gave them.

import { card } from "./card.js";
import { comparison } from "./diff.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { reviewLink } from "./route.js";
import { ERASED_WORDS, badges, particulars, partsOf } from "./terms.js";
import { moment } from "./time.js";
import { tray } from "./tray.js";

const LABELS = { recalled: "Answer", related: "Related", unsure: "Not sure", drafts: "Only held", grants: "Grants" };

export function drawParts(engagement, reply) {
  const parts = partsOf(reply);
  const drawers = { text: (_, { text }) => h("p.message", { dir: "auto" }, text), notes, change };
  // What was written and can still be decided gets a card, even where a sentence has told of it.
  const isDrawn = ({ display_number: number }) => parts.some((part) => part.role === "tray" || part.numbers?.includes(number));
  const undrawn = reply.written.filter((item) => !isDrawn(item) && (item.state === "held" || (item.grant && item.state === "committed")));
  return [
    parts.map((part) => drawers[part.type]?.(engagement, part, reply)),
    undrawn.map((item) => card(engagement, item.display_number, { seq: reply.seq, related: true })),
  ];
}

function notes(engagement, { role, heading, cards, numbers, more }, reply) {
  const { seq, held, held_total, written, brief } = reply;
  const lead = heading && h("p.message", { dir: "auto" }, heading);
  const rest = (count) => count > 0 && h("p.aside", {}, `And ${count.toLocaleString()} more. `, h("a", { href: reviewLink({ in: engagement.name }) }, "See them in Review"));
  if (role === "tray") return [lead, tray(engagement, () => held.map((one) => one.display_number), { seq, foot: rest(held_total - held.length) })];
  if (role === "written") return [numbers.map((number) => card(engagement, number, { seq, related: true })), rest(more)];
  // A new draft's card shows the notes near it, as they are now.
  if (role === "related" && written.length) return null;
  const isLive = (note) => ["listed", "drafts"].includes(role) && !brief && (note.engagement ?? engagement.name) === engagement.name;
  return [lead, h("div.cards", { role: "group", "aria-label": LABELS[role] ?? "List" },
    cards.map((note) => (isLive(note) ? card(engagement, note.display_number, { seq }) : quotation(engagement, note, role))))];
}

const words = (text) => (text ? h("p.words", { dir: "auto" }, text) : h("p.aside", {}, ERASED_WORDS));

function historyButton({ desk, name }, noun, home, number) {
  const label = `${noun} ${number}${home === name ? "" : ` in ${desk.titleOf(home)}`}`;
  return h("button.history", { onclick: () => desk.showHistory(home, number) }, icon("clock"), label);
}

/** A note as the reply quoted it. Its history has what it says now. */
function quotation(engagement, note, role) {
  const { kind, content, earlier, said_at, outdated_by: later } = note;
  const isDoubtful = ["related", "unsure"].includes(role) || note.lapsed || later.length > 0;
  return h(isDoubtful ? "div.quotation.near" : "div.quotation", {},
    words(content),
    particulars({ ...note, source: null, state: content ? note.state : "erased" }),
    h("p.heading", {},
      historyButton(engagement, kind === "grant" ? "Grant" : "Note", note.engagement ?? engagement.name, note.display_number),
      said_at && h("span.aside", {}, moment(said_at)),
      later.length > 0 && h("span.badge.lapsed", {}, icon("swap"), `May be outdated by ${later.join(", ")}`),
      badges(note),
      earlier && h("span.badge", {}, "An earlier version")));
}

export function change(engagement, { label, number, engagement: home, before, after }) {
  return h("div.quotation.near", { role: "group", "aria-label": `Change to ${number}`, "data-ended": after === null && "" },
    before && after ? comparison(before, after, ["Before", "Now"]) : words(after ?? before),
    label && h("p.heading", {}, historyButton(engagement, "Note", home, number), h("span.aside", { dir: "auto" }, label)));
}
