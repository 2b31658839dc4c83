// A question card. It can be answered only in the tab that was asked, and only while it is open.

import { comparison } from "./diff.js";
import { action, h, icon, live } from "./dom.js";
import { withoutQuotations } from "./message.js";
import { sameTab, sentFromHere } from "./tab.js";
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

  const answer = (label, order, look) => action(label, () => standing(engagement, turn) === "open" && engagement.order(order), { look });
  const options = ({ kind, options: texts }) => texts.map((text, option) => {
    const item = kind === "which_item" && engagement.items.get(Number(text));
    return answer(item ? `${text}: ${item.content}` : text, { verb: "affirm", option }, "outlined");
  });

  function read() {
    turn = engagement.turns.get(seq) ?? turn;
    const { question, companion_message: message } = turn.reply;
    const offered = question.kind === "which_item" ? question.options.map(Number) : [];
    offered.forEach((number) => engagement.items.need(number));
    return { question, message, state: standing(engagement, turn), known: offered.map((n) => engagement.items.get(n)?.version) };
  }

  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    // What cannot be undone is never one stray Enter away.
    const byEnter = event.key === "Enter" && event.target === element && element.dataset.asks !== "erase";
    const button = (byEnter || event.key === "y") ? element.querySelector(".primary")
      : ["n", "Escape"].includes(event.key) && element.querySelector(".actions > :last-child");
    if (!button) return;
    event.preventDefault();
    button.click();
  });
  return live(element, read, ({ question, message, state }) => {
    const [title, yes, no] = KINDS[question.kind] ?? ANY_OTHER;
    const onItsCard = engagement.items.get(engagement.subjectOf(turn))?.content;
    element.ariaLabel = `Question: ${title}`;
    Object.assign(element.dataset, { standing: state, asks: question.kind });
    // With no texts to compare and no buttons, it would add nothing to the message above it.
    element.hidden = !["open", "Expired", "Asked elsewhere"].includes(state) && !question.after;
    return [
      h("div.heading", {},
        h("span.state", {}, title),
        state !== "open" && h("span.verdict", {}, ICONS[state] && icon(ICONS[state]), state)),
      withMessage && h("p.wording", { dir: "auto" }, withoutQuotations(message, [question.before, question.after, onItsCard])),
      texts(question),
      state === "open" && h("div.actions", {},
        yes ? answer(yes, { verb: "affirm" }, "primary") : options(question),
        answer(no, { verb: "decline" }, "outlined")),
    ];
  });
}

/** "open", or what became of the question that `turn` was asked. */
function standing(engagement, turn) {
  const { question } = turn.reply;
  const later = engagement.ordered.filter((other) => other.seq > turn.seq && other.reply);
  const ending = later.find((other) => sameTab(turn, other) && other.reply.question?.expires_at !== question.expires_at);
  if (ending) return verdict(ending.reply);
  if (!sentFromHere(turn)) {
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
