// A question card. It can be answered only in the tab that was asked, and only while it is open.

import { comparison } from "./diff.js";
import { action, h, live, pressKey, refresh } from "./dom.js";
import { inlineForm, showTyping } from "./editor.js";
import { icon } from "./icons.js";
import { act, drew } from "./sight.js";
import { sameTab } from "./tab.js";
import { sentencesOf } from "./terms.js";
import { now } from "./time.js";

// For each kind: its title, and what its yes and its no are called.
const KINDS = {
  supersede: ["Correct a saved note", "Apply", "Keep"],
  reading: ["Is this what you meant?", "Apply", "Keep"],
  retract: ["Take out of memory", "Retract", "Keep"],
  erase: ["Erase for good", "Erase", "Keep"],
  undo: ["Undo an earlier turn", "Undo it", "Leave it"],
  occurrence: ["Has it happened again?", "Hold it", "No"],
  commit_all: ["Save the whole tray", "Save them", "Not now"],
  brief: ["A new brief", "Make it", "Not now"],
  hold: ["Hold as a note", "Hold it", "No"],
  confirm: ["Is this what you meant?", "Yes", "No"],
  which_item: ["Which one?", null, "Never mind"],
  which_span: ["Which words?", null, "Never mind"],
};
const ANY_OTHER = ["A question", "Yes", "No"];
const ICONS = { Applied: "committed", Declined: "discarded" };

/** Whether a reply's question is worth leaving one's place for. The offer of a brief is not. */
export const needsAnswer = ({ question }) => Boolean(question) && question.kind !== "brief";

const remainingMs = (question) => new Date(question.expires_at) - now();

export function questionCard(engagement, seq, { withMessage = false } = {}) {
  let turn = engagement.turns.get(seq);
  const element = h("div.question", { role: "group", tabindex: -1, "data-turn": turn.turn_id });
  const remaining = remainingMs(turn.reply.question);
  if (remaining > 0) setTimeout(() => engagement.changed(), remaining + 50);

  let form = null;

  const answer = (label, order, look, key) => (
    action([label, key && h("kbd", { "aria-hidden": "true" }, key)], () => standing(engagement, turn) === "open" && act(element, order), { look, key })
  );
  const options = ({ kind, options: texts }) => texts.map((text, option) => {
    const item = kind === "which_item" && engagement.items.get(Number(text));
    return answer(item ? `${text}: ${item.content}` : text, { verb: "affirm", option }, "outlined");
  });

  /** The saved note and the one that replaces it, if that is what is asked. */
  function pair({ kind, numbers, draft }) {
    if (kind !== "supersede" || !draft) return [];
    [numbers[0], draft].forEach((number) => engagement.items.need(number));
    return [numbers[0], draft].map((number) => engagement.items.get(number)).filter(Boolean);
  }

  /** Asks again with other words, so the result is shown before it is applied. */
  function editResult(question, items) {
    const cancel = () => {
      form = null;
      refresh(element);
    };
    const submit = (text) => {
      if (text !== question.after) engagement.order({ verb: "replace_assertion", text }, { items });
      cancel();
    };
    const field = h("textarea", { "aria-label": `What ${question.numbers[0]} should say`, dir: "auto", rows: 2, required: true },
      // Where words would be lost, it is less work to mend the old text.
      question.lost ? question.before : question.after);
    form = inlineForm(field, "Use this", { submit, cancel });
    refresh(element);
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
    showTyping(element.getRootNode());
  }

  function read() {
    turn = engagement.turns.get(seq) ?? turn;
    const [{ question }, message] = [turn.reply, sentencesOf(turn.reply)];
    const offered = question.kind === "which_item" ? question.options.map(Number) : [];
    offered.forEach((number) => engagement.items.need(number));
    return { question, message, state: standing(engagement, turn), items: pair(question), editing: Boolean(form), known: offered.map((n) => engagement.items.get(n)?.version) };
  }

  element.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.repeat || form) return;
    // What cannot be undone is never one stray Enter away.
    const byEnter = event.key === "Enter" && event.target === element && element.dataset.asks !== "erase";
    if (pressKey(element, byEnter ? "y" : event.key === "Escape" ? "n" : event.key)) event.preventDefault();
  });
  return live(element, read, ({ question, message, state, items }) => {
    const [title, yes, no] = KINDS[question.kind] ?? ANY_OTHER;
    element.ariaLabel = `Question: ${title}`;
    Object.assign(element.dataset, { standing: state, asks: question.kind });
    // With no texts to compare and no buttons, it would add nothing to the message above it.
    element.hidden = !["open", "Expired", "Asked elsewhere"].includes(state) && !question.after;
    return [
      h("div.heading", {},
        h("span.state", {}, title),
        state !== "open" && h("span.verdict", {}, ICONS[state] && icon(ICONS[state]), state)),
      withMessage && h("p.wording", { dir: "auto" }, message),
      texts(question),
      state === "open" && (form ?? h("div.actions", {},
        yes ? answer(yes, { verb: "affirm" }, "primary", "y") : options(question),
        items.length === 2 && action(["Edit the result", h("kbd", { "aria-hidden": "true" }, "e")], () => editResult(question, items), { look: "outlined", key: "e" }),
        answer(no, { verb: "decline" }, "outlined", "n"))),
    ];
  }, () => drew(element, engagement, []));
}

/** "open", or what became of the question that `turn` was asked. */
function standing(engagement, turn) {
  const { question } = turn.reply;
  const later = engagement.ordered.filter((other) => other.seq > turn.seq && other.reply);
  const ending = later.find((other) => sameTab(turn, other) && other.reply.question?.expires_at !== question.expires_at);
  if (ending) return verdict(ending.reply);
  if (!engagement.desk.tab.sent(turn)) {
    const applies = (item) => question.numbers.includes(item.display_number) && item.content === question.after;
    return later.some((other) => other.reply.written.some(applies)) ? "Applied" : "Asked elsewhere";
  }
  if (remainingMs(question) <= 0) return "Expired";
  if (engagement.asking?.seq === turn.seq) return "open";
  return engagement.outbox.waiting.length ? "Waiting for the reply…" : "Asked again below";
}

function verdict({ classified_intent: intent, written }) {
  if (intent === "decline") return "Declined";
  return intent === "affirm" && written.length ? "Applied" : "Not applied";
}

function texts({ before, after }) {
  if (before && after) return comparison(before, after, ["Old", "New"]);
  return Boolean(before || after) && h("p.words", { dir: "auto" }, before || after);
}
