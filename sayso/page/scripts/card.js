// An item's card. Wherever it stands, it shows the item's present state, and its buttons are about
// the version that it shows.

import { action, h, live, refresh } from "./dom.js";
import { editor, inlineForm, showTyping } from "./editor.js";
import { icon } from "./icons.js";
import { questionCard } from "./question.js";
import { laterNotes, proposal, relatedNotes } from "./related.js";
import { may } from "./roles.js";
import { act, drew } from "./sight.js";
import { ERASED_WORDS, badges, grantTerms, itemLabel, particulars, personName, stateBadge, wasUsed } from "./terms.js";
import { topicField } from "./topics.js";

// A button sends its `verb`. One with a `field` asks first for the rest of its `order`, and Change opens the editor.
const SAVE = { label: "Save", look: "primary", key: "s", verb: "commit_assertion" };
const CHANGE = { label: "Change", key: "e", verb: "change_assertion" };
const DISCARD = { label: "Discard", key: "d", verb: "discard_held" };
const RESTORE = { label: "Restore", verb: "restore_assertion" };
const ERASE = { label: "Erase", look: "danger", verb: "erase" };
const TOPIC = { label: "Topic", field: topicField, verb: "file_assertion", order: (topic) => ({ topic }) };
const UNTIL = {
  label: "Last day",
  field: (_, item) => h("input.field", { type: "date", "aria-label": `Last day that ${item.display_number} holds`, value: item.until }),
  verb: "expire_assertion",
  order: (until) => ({ until }),
};
const flag = (label, verb, on) => ({ label, verb, on });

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

function mainButtons(item, target) {
  const { kind, state, replaces, retracts } = item;
  if (state === "held" && replaces) {
    const stands = target?.state === "committed";
    return [stands && { ...SAVE, label: "Accept" }, stands && !retracts && CHANGE, DISCARD];
  }
  return wasUsed(item) ? [] : BUTTONS[kind][state] ?? [];
}

function furtherButtons({ kind, state, pinned, about_me, everywhere, replaces, secret, content }) {
  if (kind === "grant" || state === "erased") return [];
  const isDraft = state === "held" && !replaces;
  const isLive = isDraft || state === "committed";
  return [
    isLive && [TOPIC, UNTIL],
    (state === "committed" || (isDraft && pinned)) && flag(pinned ? "Unpin" : "Pin", "pin_assertion", !pinned),
    isLive && !everywhere && flag("Everywhere", "scope_assertion", true),
    isLive && (everywhere || about_me) && flag("Only here", "scope_assertion", false),
    isDraft && /[.!?。]\s+\S|\n/.test(content) && { label: "Split", verb: "split_assertion" },
    !secret && ERASE,
  ].flat();
}

/**
 * `seq` is the exchange that it stands in, if any; elsewhere it also shows the questions about it.
 * `placed` names its engagement, `when` dates it, and `related` adds a draft's nearest saved notes.
 */
export function card(engagement, number, { seq, placed = false, related = false, when } = {}) {
  const { desk, items, edits } = engagement;
  const element = h("div.card", { role: "group", "data-item": `${engagement.name}/${number}` });
  const where = placed ? ` in ${engagement.title}` : "";
  const neighbours = [related && relatedNotes(engagement, number), laterNotes(engagement, number)];
  let [editing, asked, filling, unfolded] = [null, null, null, false];

  function redraw() {
    refresh(element);
    element.querySelector(".editor > :first-child")?.focus();
    showTyping(element.getRootNode());
  }

  function press(item, { label, verb, on, order, field }) {
    if (!field && verb !== CHANGE.verb) return act(element, { verb, on });
    if (field) {
      const cancel = () => {
        [filling, unfolded] = [null, false];
        redraw();
      };
      const submit = (value) => act(element, { verb, ...order(value || undefined) }) && cancel();
      filling = { label, form: inlineForm(field(engagement, item), "Set", { submit, cancel }) };
    } else {
      edits.begin(item, seq, edits.get(number)?.text);
      desk.changed();
    }
    redraw();
    const text = element.querySelector(".editor textarea");
    text?.setSelectionRange(text.value.length, text.value.length);
  }

  const offer = (some, { item, sending }) => some.filter((one) => one && may(engagement, item, one.verb)).map((one) => action(one.label, () => press(item, one), {
    ...one,
    name: `${one.label} ${number}${where}`,
    disabled: sending.some((verb) => verb !== CHANGE.verb),
  }));

  function buttons(state) {
    const further = offer(furtherButtons(state.item), state);
    const onclick = () => {
      unfolded = !unfolded;
      refresh(element);
    };
    const fold = h("button.round.fold", { "aria-label": `More for ${number}${where}`, "aria-expanded": String(unfolded), onclick }, icon("more"));
    return [
      h("div.actions", {}, offer(mainButtons(state.item, state.target), state), further.length > 0 && fold),
      unfolded && further.length > 0 && h("div.further", {}, further),
    ];
  }

  function secrecy(state) {
    const { item } = state;
    if (!item.secret || item.state === "erased") return null;
    const offered = [["held", "committed"].includes(item.state) && flag("Not a secret", "secret_assertion", false), ERASE];
    return h("div.secrecy", {}, icon("key"),
      h("p", {}, "This looks like a credential, so no assistant is given it.", item.state !== "committed" && " The record keeps its words unless you erase them."),
      h("div.actions", {}, offer(offered, state)));
  }

  function read() {
    const [item, edit, turn] = [items.get(number), edits.at(number, seq), seq ? null : engagement.asking];
    if (editing?.edit !== edit) editing = edit && { edit, form: editor(engagement, number, redraw), at: performance.now() };
    if (!turn || engagement.subjectOf(turn) !== number) asked = null;
    else if (asked?.seq !== turn.seq) asked = { seq: turn.seq, element: questionCard(engagement, turn.seq, { withMessage: true }) };
    if (item.state === "erased") filling = null;
    if (item.replaces) items.need(item.replaces);
    return {
      item,
      role: engagement.role,
      target: item.state === "held" && items.get(item.replaces),
      sending: engagement.verbsSending(number),
      textToBe: engagement.sendingText(number),
      open: [editing?.at, filling?.label, asked?.seq, unfolded],
    };
  }

  function draw(state) {
    const { item, target, sending, textToBe } = state;
    Object.assign(element.dataset, { kind: item.kind, state: item.state });
    element.toggleAttribute("data-used", wasUsed(item));
    element.ariaLabel = itemLabel(item) + where;
    const history = desk.showHistory && h("button.history", {
      "aria-label": `History of ${number}${where}`,
      onclick: () => desk.showHistory(engagement.name, number),
    }, icon("clock"), h("span", {}, "History"));
    const form = editing?.form ?? filling?.form;
    return [
      h("div.heading", {},
        stateBadge(item), placed && h("span.place", { dir: "auto" }, engagement.title), badges(item), aside(item, sending, desk), when && h("span.aside.when", {}, when), history),
      words(item, target),
      textToBe && h("p.aside.to-be", { dir: "auto" }, `Your change is on its way: ${textToBe}`),
      particulars(item),
      // While a form or a question is open, it is the only thing to answer.
      form ?? (!asked && buttons(state)),
      !form && !asked && secrecy(state),
      item.grant && grantTerms(item),
      asked?.element ?? (!form && neighbours),
    ];
  }

  return live(element, read, draw, ({ item }) => drew(element, engagement, [item]));
}

function words(item, target) {
  if (item.state === "erased") return h("p.aside", {}, ERASED_WORDS);
  if (item.state === "held" && item.replaces) return proposal(item, target);
  return h("p.words", { dir: "auto" }, item.content);
}

function aside(item, sending, { operator }) {
  if (sending.length) return h("span.aside", {}, "Waiting for the reply…");
  if (item.grant) return item.state === "held" && h("span.aside", {}, "Permits nothing yet");
  const named = (words, name) => name && h("span.aside", {}, words, h("bdi", {}, name));
  return [named("from ", item.proposed_by), named("reworded by ", item.worded_by === operator ? "you" : personName(item.worded_by, operator))];
}
