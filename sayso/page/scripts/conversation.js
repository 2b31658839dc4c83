// The conversation: its exchanges in order, the turns still on their way, and the box.

import { composer } from "./composer.js";
import { h, keyed, live, refresh } from "./dom.js";
import { icon } from "./icons.js";
import { exchange, unanswered } from "./exchange.js";
import { news } from "./news.js";
import { complain } from "./notice.js";
import { needsAnswer } from "./question.js";

const TURNS_KEPT = 200;
const NEAR_END_PX = 60;

const SUGGESTIONS = [
  ["Hold a note", "The spare key is under the blue pot"],
  ["Tell it about you", "I'm allergic to shellfish"],
  ["Grant something", "You can write up a brief whenever memory changes"],
  ["See what it does", "What can you do?"],
];

export function conversationView(context) {
  const { desk, engagement, signal } = context;
  const log = h("div.log", { role: "log", "aria-label": "Conversation", "aria-live": "off" });
  const rows = keyed(log);
  const box = composer(engagement, { signal, onSend: () => follow(true), news: news(context) });
  const toEnd = h("button.chip.to-end", { hidden: true, onclick: () => follow(true) }, icon("down"), "Latest");
  const column = h("div.column", {}, opening(engagement, box.put, loadEarlier), log);
  const scroller = h("div.scroller", { tabindex: 0, role: "region", "aria-label": "Messages" }, column);

  let following = true;
  let lastTop = 0;
  let distanceToKeep = null;
  const distanceToEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;

  function follow(wanted = following) {
    following = wanted;
    // The greeting is read from its top.
    const empty = !log.firstChild;
    // A phone's keyboard shrinks the view, and the end of the conversation would hide the editor.
    if (log.querySelector(".editor:focus-within")) following = false;
    if (following && !empty) scroller.scrollTop = scroller.scrollHeight;
    scroller.toggleAttribute("data-following", following);
    lastTop = scroller.scrollTop;
    toEnd.hidden = empty || distanceToEnd() < NEAR_END_PX;
  }

  async function loadEarlier() {
    following = false;
    await engagement.loadEarlier().catch(complain);
    distanceToKeep = scroller.scrollHeight - scroller.scrollTop;
    engagement.changed();
  }

  function draw() {
    if (following) engagement.keepLatest(TURNS_KEPT);
    const sending = engagement.outbox.entries.map((entry) => entry.turn.turn_id);
    const recorded = engagement.shown.filter((turn) => !sending.includes(turn.turn_id));
    rows([...recorded.map((turn) => turn.seq), ...sending], (key) => (
      typeof key === "number" ? exchange(engagement, key) : unanswered(engagement, key, box.put)
    ));
    refresh(log); // a new row's day depends on the row above it
    if (distanceToKeep !== null) scroller.scrollTop = scroller.scrollHeight - distanceToKeep;
    distanceToKeep = null;
    follow();
  }

  scroller.addEventListener("scroll", () => {
    const atEnd = distanceToEnd() < NEAR_END_PX;
    if (scroller.scrollTop !== lastTop) following = atEnd || (following && scroller.scrollTop > lastTop);
    lastTop = scroller.scrollTop;
    toEnd.hidden = atEnd || !log.firstChild;
  });
  // Someone working down a tray needs its buttons to stay where they are.
  log.addEventListener("click", ({ target }) => {
    if (target.closest(".cards:has(.card + .card) button")) following = false;
  }, { capture: true });
  desk.on("reply", signal, ({ engagement: from, turn }) => {
    if (from !== engagement) return;
    const needsReading = needsAnswer(turn.reply) || ["refused", "failed"].includes(turn.reply.outcome);
    if (desk.tab.sent(turn)) following ||= needsReading;
    else if (desk.steady.isAimingInto(log) || log.querySelector(".editor:focus-within")) following = false;
  });
  desk.on("change", signal, draw);
  const resizes = new ResizeObserver(() => follow());
  [scroller, column].forEach((element) => resizes.observe(element));
  signal.addEventListener("abort", () => resizes.disconnect());

  return [scroller, h("div.dock", {}, toEnd, box.element)];
}

/** Above the first exchange: the way to earlier ones, or in an empty engagement, what to try. */
function opening(engagement, putInBox, loadEarlier) {
  const read = () => ({
    empty: engagement.loaded && !engagement.turns.size && !engagement.outbox.entries.length,
    more: engagement.earlier !== null,
  });
  const suggestion = ([purpose, text]) => h("button.suggestion", { onclick: () => putInBox(text) },
    h("span.eyebrow", {}, purpose), h("span.words", {}, text));
  return live(h("div.opening"), read, ({ empty, more }) => [
    more && h("button.chip", { onclick: loadEarlier }, "Earlier messages"),
    empty && h("div.welcome", {},
      h("h2", {}, "What shall I hold for you?"),
      h("p", {}, "Whatever you tell me waits in the tray. Nothing is saved without your say-so."),
      h("div.suggestions", {}, SUGGESTIONS.map(suggestion))),
  ]);
}
