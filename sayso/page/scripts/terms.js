// The page's words for states, actors and the terms of a grant.

import { h, icon } from "./dom.js";
import { date } from "./time.js";

const STATES = {
  note: { held: "Held", committed: "Saved", discarded: "Discarded", retracted: "Retracted", erased: "Erased" },
  grant: { held: "Held", committed: "Granted", discarded: "Discarded", retracted: "Revoked", erased: "Erased" },
};
const CAPABILITIES = { take_notes: "Take notes", render: "Write briefs" };
const MODES = { per_action: "Asks each time", pre_authorized: "Without asking" };
const EFFECTS = {
  take_notes: {
    per_action: "Agents may hold drafts, and the Companion offers to hold what you say in passing. Only you can save them.",
    pre_authorized: "Agents may hold drafts, and the Companion holds what you say in passing. Only you can save them.",
  },
  render: {
    per_action: "The Companion offers a new brief after memory changes.",
    pre_authorized: "The Companion makes a new brief after memory changes, and says so.",
  },
};

export const stateWord = (kind, state) => STATES[kind][state];
export const itemLabel = (item) => `${stateWord(item.kind, item.state)} ${item.display_number}`;
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export function actor({ actor_kind, actor_name }) {
  if (actor_kind === "agent") return `${actor_name} (agent)`;
  return actor_kind === "human" ? "You" : "The Companion";
}

/** What was said in a turn. An import's text is a JSON array, which nobody wants to read. */
export function wordsOf(turn) {
  if (turn.erased) return "Erased for good";
  return turn.form === "import" ? `Import of ${counted(JSON.parse(turn.text).length, "note")}` : turn.text;
}

export function stateBadge(item) {
  return h("span.state", {}, icon(item.kind === "grant" ? "key" : item.state), itemLabel(item));
}

export function badges({ state, pinned, everywhere, kind }) {
  if (kind === "grant" || !["held", "committed"].includes(state)) return null;
  return [
    pinned && h("span.badge", {}, icon("pin"), "Pinned"),
    everywhere && h("span.badge", {}, icon("globe"), "Everywhere"),
  ];
}

/** Below a note's words: the days that they mean, where they came from, and any warning. */
export function particulars({ state, dates = [], source, secret }) {
  const facts = [
    ...dates.map((dated) => h("li", {}, icon("calendar"), h("span", {}, h("q", { dir: "auto" }, dated.words), " is ", date(dated.date)))),
    source && h("li", {}, icon("source"), h("span", {}, h("span.unseen", {}, "Source: "), h("bdi", {}, source))),
  ].filter(Boolean);
  return state !== "erased" && [
    facts.length > 0 && h("ul.particulars", {}, facts),
    secret && h("p.warning", {}, icon("warning"), "This looks like a credential. Discarding it keeps it in the record; Erase removes it for good."),
  ];
}

export function grantTerms({ grant, proposed_by }) {
  const term = (name, value) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("div.terms", {},
    h("dl", {},
      term("Capability", CAPABILITIES[grant.capability]),
      term("Scope", grant.scope === "everywhere" ? "Everywhere" : "This engagement"),
      term("Mode", MODES[grant.approval_mode]),
      term("Asked by", proposed_by ?? "You")),
    h("p", {}, EFFECTS[grant.capability][grant.approval_mode]));
}
