// The page's words for states, actors and the terms of a grant.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { date } from "./time.js";

const STATES = {
  note: { held: "Held", committed: "Saved", discarded: "Discarded", retracted: "Retracted", erased: "Erased" },
  grant: { held: "Held", committed: "Granted", discarded: "Discarded", retracted: "Revoked", erased: "Erased" },
};
// The record calls these drafts discarded, but their words went on.
const USES = { replacement: "Applied", split: "Split" };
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

export const ERASED_WORDS = "Its words were erased for good.";

/** A reply that is only sentences has no parts, and nor has one that an earlier release stored. */
export const partsOf = ({ parts, companion_message: text }) => (parts?.length ? parts : [{ type: "text", text }]);

export const sentencesOf = (reply) => partsOf(reply).flatMap((part) => part.text ?? []).join("\n");

export const itemWord = ({ kind, state, left_as }) => USES[left_as] ?? STATES[kind][state];
export const wasUsed = (item) => item.left_as in USES;
export const itemLabel = (item) => `${itemWord(item)} ${item.display_number}`;
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** The owner of a data folder is called "me" by default, which anyone else would misread. */
export const personName = (name, operator) => (name === "me" && operator !== name ? "the owner" : name);

export function actor({ actor_kind, actor_name }, { operator }) {
  if (actor_kind === "agent") return `${actor_name} (agent)`;
  return actor_kind !== "human" ? "The Companion" : (actor_name ?? operator) === operator ? "You" : personName(actor_name, operator);
}

/** What was said in a turn. An import's text is a JSON array, which nobody wants to read. */
export function wordsOf(turn) {
  if (turn.erased) return "Erased for good";
  return turn.form === "import" ? `Import of ${counted(JSON.parse(turn.text).length, "note")}` : turn.text;
}

export function stateBadge(item) {
  return h("span.state", {}, icon(item.kind === "grant" ? "key" : wasUsed(item) ? "swap" : item.state), itemLabel(item));
}

export function badges({ state = "committed", kind, topic, pinned, about_me, everywhere, lapsed }) {
  if (kind === "grant" || !["held", "committed"].includes(state)) return null;
  const badge = (name, label, title) => h("span.badge", { title }, icon(name), label);
  return [
    lapsed && h("span.badge.lapsed", {}, icon("clock"), "Lapsed"),
    topic && badge("topic", [h("span.unseen", {}, "Topic: "), h("bdi", {}, topic)]),
    pinned && badge("pin", "Pinned"),
    everywhere && badge("globe", "Everywhere", "You and your assistants read it in every engagement"),
    about_me && !everywhere && badge("person", "About me", "Your own questions find it from other engagements; assistants there do not"),
  ];
}

/** Below a note's words: the days that they mean, where they came from, and what became of them. */
export function particulars({ state, dates, source, until, lapsed, reason, left_as, used_for, split_into }) {
  const fact = (name, ...content) => h("li", {}, icon(name), h("span", {}, content));
  const facts = [
    ...(dates ?? []).filter((dated) => dated.date !== until).map((dated) => fact("calendar", h("q", { dir: "auto" }, dated.words), " is ", date(dated.date))),
    until && fact("calendar", lapsed ? "Lapsed after " : "Holds until ", date(until)),
    source && fact("source", h("span.unseen", {}, "Source: "), h("bdi", {}, source)),
    reason && fact("retracted", "Why: ", h("q", { dir: "auto" }, reason)),
    USES[left_as] && fact("swap", left_as === "split" ? `Now drafts ${used_for} to ${used_for + split_into - 1}` : `Applied to note ${used_for}`),
  ].filter(Boolean);
  return state !== "erased" && facts.length > 0 && h("ul.particulars", {}, facts);
}

export function grantTerms({ grant, proposed_by, state }) {
  const term = (name, value) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("div.terms", {},
    h("dl", {},
      term("Capability", CAPABILITIES[grant.capability]),
      term("Scope", grant.scope === "everywhere" ? "Everywhere" : "This engagement"),
      term("Mode", MODES[grant.approval_mode]),
      term("Asked by", proposed_by ?? "You")),
    h("p", {}, ["held", "committed"].includes(state) ? [state === "held" && "If granted: ", EFFECTS[grant.capability][grant.approval_mode]] : "It permits nothing."));
}
