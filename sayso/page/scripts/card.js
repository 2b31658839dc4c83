// An item's card. Wherever it stands, it shows the item's present state, and its buttons name
// the version that it shows.

import { action, h, icon, live, refresh } from "./dom.js";
import { editor } from "./editor.js";
import { named } from "./orders.js";
import { questionCard } from "./question.js";
import { proposal, relatedNotes } from "./related.js";
import { showHistory } from "./route.js";
import { badges, grantTerms, itemLabel, particulars, stateBadge } from "./terms.js";

const SAVE = { label: "Save", look: "primary", verb: "commit_assertion" };
const ACCEPT = { ...SAVE, label: "Accept" };
const CHANGE = { label: "Change" };
const DISCARD = { label: "Discard", verb: "discard_held" };
const RESTORE = { label: "Restore", verb: "restore_assertion" };
const ERASE = { label: "Erase", look: "danger", verb: "erase" };

const BUTTONS = {
  note: {
    held: [SAVE, CHANGE, DISCARD],
    committed: [CHANGE, { label: "Retract", verb: "retract_assertion" }],
    discarded: [RESTORE],
    retracted: [RESTORE],
  },
  grant: {
    held: [{ ...SAVE, label: "Grant" }, CHANGE, DISCARD],
    committed: [{ label: "Revoke", look: "outlined", verb: "revoke_delegation" }],
  },
};

function mainButtons({ kind, state, replaces, retracts, secret }) {
  const usual = state === "held" && replaces ? [ACCEPT, !retracts && CHANGE, DISCARD] : BUTTONS[kind][state] ?? [];
  return [...usual, secret && state !== "erased" && ERASE].filter(Boolean);
}

function furtherButtons({ kind, state, pinned, everywhere, replaces, secret, content }) {
  if (kind === "grant" || state === "erased") return [];
  const isDraft = state === "held" && !replaces;
  return [
    (state === "committed" || (isDraft && pinned)) && { label: pinned ? "Unpin" : "Pin", verb: "pin_assertion", on: !pinned },
    (state === "committed" || isDraft) && { label: everywhere ? "Only here" : "Everywhere", verb: "scope_assertion", on: !everywhere },
    isDraft && /[.!?。]\s+\S|\n/.test(content) && { label: "Split", verb: "split_assertion" },
    !secret && ERASE,
  ].filter(Boolean);
}

/**
 * `seq` is the exchange that it stands in, if any; elsewhere it also shows the questions about it.
 * `placed` names its engagement, `when` dates it, and `related` adds a draft's nearest saved notes.
 */
export function card(engagement, number, { seq, placed = false, related = false, when } = {}) {
  const element = h("div.card", { role: "group" });
  const where = placed ? ` in ${engagement.title}` : "";
  const neighbours = related && relatedNotes(engagement, number);
  let [form, asked, unfolded] = [null, null, false];

  function edit() {
    if (!form) engagement.edits.begin(number, seq, engagement.edits.get(number)?.text);
    refresh(element);
    form.querySelector("textarea").focus();
  }

  function button(item, { label, look, verb, on }, sending) {
    const run = verb ? () => engagement.act({ verb, items: [named(item)], on }) : edit;
    const disabled = sending.some((other) => other !== "change_assertion");
    return action(label, run, { look, name: `${label} ${number}${where}`, disabled });
  }

  function buttons(item, sending) {
    const further = furtherButtons(item).map((one) => button(item, one, sending));
    const onclick = () => {
      unfolded = !unfolded;
      refresh(element);
    };
    const fold = h("button.round.fold", { "aria-label": `More for ${number}${where}`, "aria-expanded": String(unfolded), onclick }, icon("more"));
    return [
      h("div.actions", {}, mainButtons(item).map((one) => button(item, one, sending)), further.length > 0 && fold),
      unfolded && further.length > 0 && h("div.further", {}, further),
    ];
  }

  function editorHere() {
    const typing = engagement.edits.get(number);
    if (!typing || (seq && typing.seq && typing.seq !== seq)) return (form = null);
    return (form ??= editor(engagement, number, () => refresh(element)));
  }

  function questionHere() {
    const turn = seq ? null : engagement.asking;
    if (!turn || engagement.subjectOf(turn) !== number) return (asked = null);
    if (asked?.seq !== turn.seq) asked = { seq: turn.seq, element: questionCard(engagement, turn.seq, { withMessage: true }) };
    return asked;
  }

  const read = () => ({
    item: engagement.items.get(number),
    sending: engagement.verbsSending(number),
    textToBe: engagement.textToBe(number),
    editing: Boolean(editorHere()),
    question: questionHere()?.seq,
    unfolded,
  });
  element.addEventListener("edit", edit);
  return live(element, read, ({ item, sending, textToBe }) => {
    Object.assign(element.dataset, { kind: item.kind, state: item.state });
    element.ariaLabel = itemLabel(item) + where;
    const history = h("button.history", {
      "aria-label": `History of ${number}${where}`,
      onclick: () => showHistory(engagement.name, number),
    }, icon("clock"), h("span", {}, "History"));
    return [
      h("div.heading", {},
        stateBadge(item), placed && h("span.place", { dir: "auto" }, engagement.title), badges(item), aside(item, sending), when && h("span.aside.when", {}, when), history),
      words(engagement, item),
      textToBe !== item.content && h("p.aside.to-be", { dir: "auto" }, `Your change is on its way: ${textToBe}`),
      particulars(item),
      form ?? buttons(item, sending),
      item.grant && grantTerms(item),
      asked?.element ?? neighbours,
    ];
  });
}

function words(engagement, item) {
  if (item.state === "erased") return h("p.aside", {}, "Its words were erased for good.");
  if (item.state === "held" && item.replaces) return proposal(engagement, item);
  return h("p.words", { dir: "auto" }, item.content);
}

function aside(item, sending) {
  if (sending.length) return h("span.aside", {}, "Waiting for the reply…");
  if (item.grant) return item.state === "held" && h("span.aside", {}, "Permits nothing yet");
  return item.proposed_by && h("span.aside", {}, "from ", h("bdi", {}, item.proposed_by));
}
