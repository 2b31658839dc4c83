// Review: every waiting draft, across engagements, to be decided by keyboard or by touch.

import { card } from "./card.js";
import { action, h, keyed, live, pressKey, refresh } from "./dom.js";
import { facetBar, filtersIn } from "./facets.js";
import { icon } from "./icons.js";
import { announce, complain } from "./notice.js";
import { Queue } from "./queue.js";
import { place, reviewLink } from "./route.js";
import { Selection } from "./selection.js";
import { keyHints, listenForKeys, showKeys } from "./shortcuts.js";
import { MOMENT_MS, isInView, read, reveal } from "./sight.js";
import { counted } from "./terms.js";
import { moment } from "./time.js";
import { upkeep } from "./upkeep.js";

const ROWS_DRAWN = 150;
const STRIDE = 50;
const LOOK_AHEAD = 15;

export function reviewView({ desk, asked, settle, signal }) {
  const list = h("ol.drafts", { "aria-label": "Drafts" });
  const drawRows = keyed(list);
  const elements = new WeakMap();
  const selection = new Selection(desk);
  const chores = upkeep(desk, signal);
  const facets = facetBar(desk, asked, (chosen) => {
    settle(reviewLink(chosen));
    open(chosen);
  });
  let queue, cursor, first, fault;
  /** Someone who clicks or taps chooses their own next card, and the page must not scroll under them. */
  let byKeys = false;
  addEventListener("pointerdown", () => (byKeys = false), { signal });
  addEventListener("keydown", () => (byKeys = true), { capture: true, signal });

  const isOpen = (row) => Queue.waits(row) && !row.engagement.verbsSending(row.number).some((verb) => verb !== "change_assertion");
  const cardOf = (row) => elements.get(row).querySelector(".card");

  async function open(chosen) {
    const opened = new Queue(desk, filtersIn(chosen));
    [queue, cursor, first, fault] = [opened, null, 0, null];
    selection.clear();
    chores.show(chosen);
    try {
      if (chosen.card) await opened.startWith(chosen.engagement, chosen.card);
      await opened.more();
    } catch (refusal) {
      if (opened === queue) fault = { message: refusal.message, chosen };
    }
    if (opened !== queue || signal.aborted) return;
    desk.changed();
    if (queue.rows.length) moveTo(queue.rows[0], { focus: !facets.isBeingStepped() });
  }

  function draw() {
    facets.draw(queue.answer);
    const shown = queue.rows.slice(first, first + ROWS_DRAWN);
    if (!shown.includes(cursor)) cursor = null;
    drawRows(shown, rowElement);
    for (const row of shown) {
      selection.check(row.engagement, row.number);
      elements.get(row).ariaCurrent = row === cursor ? "true" : null;
    }
  }

  function rowElement(row) {
    const { engagement, number } = row;
    const box = h("input", { type: "checkbox", "aria-label": `Select ${number} in ${engagement.title}`, onclick: (event) => toggle(row) || event.preventDefault() });
    const state = () => ({ disabled: !isOpen(row), checked: selection.has(engagement, number) });
    const element = h("li.draft", { tabindex: -1, onfocusin: () => moveTo(row, { focus: false }) },
      row.repeats && h("p.repeats.aside", {}, icon("repeat"), "Much like the one above"),
      live(h("label.pick"), state, (now) => Object.assign(box, now)),
      card(engagement, number, { placed: true, related: true, when: moment(row.saidAt) }));
    elements.set(row, element);
    return element;
  }

  function moveTo(row, { focus = true } = {}) {
    cursor = row;
    const position = queue.rows.indexOf(row);
    if (position < first || position >= first + ROWS_DRAWN) first = Math.max(0, position - STRIDE);
    draw();
    if (queue.hasMore && position + LOOK_AHEAD >= queue.rows.length) fetchMore();
    if (!focus) return;
    elements.get(row).focus({ preventScroll: true });
    reveal(cardOf(row));
    // The next one too, so that it can be read before its turn comes.
    for (const element of [elements.get(row).nextElementSibling, elements.get(row)]) element?.scrollIntoView({ block: "nearest" });
  }

  const fetchMore = () => queue.more().then(() => desk.changed(), complain);

  async function showMore() {
    if (first + ROWS_DRAWN >= queue.rows.length) await fetchMore();
    if (first + ROWS_DRAWN < queue.rows.length) first += STRIDE;
    desk.changed();
  }

  function step(by) {
    const row = cursor ? queue.rows[queue.rows.indexOf(cursor) + by] ?? cursor : queue.rows.slice(first).find(isOpen);
    if (row) moveTo(row);
  }

  /** On to the next that still waits, or back to one that was passed over. Never to an arrival: the next key was not meant for it. */
  async function advance() {
    if (!byKeys) return;
    const isNext = (row) => isOpen(row) && (!row.arrived || cursor?.arrived && hasRead(row, row.engagement.items.get(row.number)));
    const onward = () => queue.rows.slice(queue.rows.indexOf(cursor) + 1).find(isNext);
    if (!onward() && queue.hasMore) await fetchMore();
    const row = onward() ?? queue.rows.find(isNext);
    if (row && !signal.aborted) moveTo(row);
  }

  const hasRead = (row, item) => Boolean(row) && row.engagement.items.hasSeen(item, row.arrived ? 2 * MOMENT_MS : 0);

  async function decideSelected(verb, how) {
    await selection.decide(verb, how);
    if (signal.aborted || selection.asking) return;
    // Most of them may never have been on the page, so it starts again from what is left.
    if (how?.unread && queue.hasMore) open(place());
    else if (cursor && !isOpen(cursor)) advance();
  }

  /** Gives whether it took effect. */
  function toggle(row) {
    const { engagement, number } = row;
    const picked = selection.has(engagement, number);
    const [item] = (!picked && isOpen(row) && read(cardOf(row))) || [];
    if (item) selection.add(engagement, item, true);
    else selection.delete(engagement, number);
    desk.changed();
    return picked || Boolean(item);
  }

  async function selectAll() {
    const from = queue;
    const readAlready = new Map(queue.rows.map((row) => [row, row.engagement.items.get(row.number)]).filter(([row, item]) => hasRead(row, item)));
    announce("Selecting…");
    const drafts = await from.everything().catch(complain);
    if (!drafts || from !== queue) return;
    for (const { engagement, item } of drafts) {
      selection.add(engagement, item, readAlready.get(queue.rowOf(engagement, item.display_number))?.version === item.version);
    }
    announce(`${counted(selection.size, "draft")} selected.`, { visibly: false });
    desk.changed();
  }

  /** A key presses a button: the open question's, else the selection's, else the highlighted card's. */
  function press(key) {
    const plain = { j: () => step(1), k: () => step(-1), "?": showKeys };
    if (plain[key]) return plain[key]();
    const question = document.querySelector(".question[data-standing=open]");
    if (question) {
      if (pressKey(question, key === "Escape" ? "n" : key)) return;
      if (key === "e") keys.pause();
      reveal(question);
      return announce("A question is open. Press y for yes or n for no.");
    }
    const others = { u: () => desk.undoing.undoLast(), x: () => cursor && toggle(cursor), a: selectAll, Escape: () => selection.clear() };
    if (others[key]) return others[key]();
    refresh(foot);
    if (pressKey(foot, key) || "yn".includes(key)) return;
    if (selection.asking) return announce("Press y to decide the unread drafts too, or n to leave them.");
    pressOnCard(key);
  }

  function pressOnCard(key) {
    const item = cursor?.engagement.items.get(cursor.number);
    if (cursor && pressKey(cardOf(cursor), key === "r" && item.replaces ? "s" : key)) {
      refresh(cardOf(cursor));
      // A replacement or a proposal brings a question, which is answered here.
      if (!isOpen(cursor) && (key === "d" || (key === "s" && !item.replaces))) advance();
      return;
    }
    const typing = cursor && cardOf(cursor).querySelector(".editor > :first-child");
    if (typing) return typing.focus();
    if (key === "e") return keys.pause();
    if (cursor && isOpen(cursor)) announce(key === "r" ? "No saved note is marked as outdated by this draft." : "That cannot be done to this draft.");
    else if (queue.rows.some(isOpen)) announce("No waiting draft is highlighted. Press j to move to one.");
  }

  const keys = listenForKeys(press, () => desk.changed(), signal);

  // What is added above it, such as a related note, must not push the highlighted card out of view.
  let wasInView = false;
  desk.on("drawing", signal, () => (wasInView = cursor && isInView(cardOf(cursor))));
  desk.on("change", signal, () => {
    draw();
    if (wasInView && cursor && !isInView(cardOf(cursor))) elements.get(cursor).scrollIntoView({ block: "nearest" });
  });
  desk.on("overview", signal, () => (fault ? open(fault.chosen) : queue.refresh().then(() => desk.changed(), () => {})));
  desk.on("reply", signal, ({ engagement, turn }) => {
    if (!desk.tab.sent(turn)) return;
    const { intent, written } = turn.reply;
    const about = written.map((item) => queue.rowOf(engagement, item.display_number)).filter(Boolean);
    if (intent === "undo" && about.length) moveTo(about[0]);
    // Once the question has been taken off the card, since that moves what is below it.
    else if (turn.order?.verb === "affirm" && about.includes(cursor)) desk.addEventListener("change", advance, { once: true, signal });
  });

  const counts = () => ({ total: queue.total, waiting: desk.overview.waiting, fault: fault?.message, chores: chores.count() });
  const edges = () => ({ earlier: first > 0, later: queue.hasMore || first + ROWS_DRAWN < queue.rows.length });
  const showEarlier = () => moveTo(queue.rows[first - 1]);
  const footState = () => ({ size: selection.size, unread: Boolean(selection.asking), paused: keys.isPaused(), undoable: !desk.undoing.isEmpty });
  const foot = live(h("div.foot"), footState, ({ size, unread, paused, undoable }) => {
    if (paused) return h("p.column.selection", { role: "alert" }, "Nothing here can be edited, so the keys are paused. Press Esc to go on.");
    if (size) return h("div.column.selection", { role: "group", "aria-label": "Selection" }, unread ? selection.unreadButtons(decideSelected) : selectionButtons(selection, decideSelected));
    return h("div.column.selection.idle", {}, keyHints(), action([icon("undo"), "Undo", h("kbd", {}, "u")], () => desk.undoing.undoLast(), { name: "Undo the last action", disabled: !undoable }));
  });

  open(asked);
  return [
    h("div.scroller.review", { tabindex: 0, role: "region", "aria-label": "Review" },
      h("div.column.panel", {},
        h("div.toolbar", {}, facets.element, live(h("p.tally"), counts, ({ total }) => total > 0 && [
          h("span", { role: "status" }, `${total.toLocaleString()} waiting`), chores.link(), action("Select all", selectAll),
        ])),
        live(h("p.edge"), edges, ({ earlier }) => earlier && h("button.chip", { onclick: showEarlier }, "Earlier drafts")),
        list,
        live(h("p.edge"), edges, ({ later }) => later && h("button.chip", { onclick: showMore }, "Show more")),
        live(h("div"), counts, (state) => ending(state, () => open(fault.chosen))),
        chores.element)),
    foot,
  ];
}

function selectionButtons(selection, decide) {
  return [
    h("b", {}, `${selection.size.toLocaleString()} selected`),
    action("Save", () => decide("commit_assertion"), { look: "primary", name: "Save selected", key: "s" }),
    action("Discard", () => decide("discard_held"), { look: "outlined", name: "Discard selected", key: "d" }),
    action("Clear", () => selection.clear()),
  ];
}

function ending({ total, waiting, fault, chores }, retry) {
  if (fault) return h("p.empty", { role: "alert" }, `${fault} `, action("Try again", retry, { look: "outlined" }));
  return total === 0 && !chores && h("div.all-clear", {}, icon("committed"),
    h("h2", {}, waiting ? "Nothing here fits these filters" : "Nothing is waiting"),
    h("p", {}, waiting ? `${counted(waiting, "other draft")} still waiting.` : "What you and your assistants propose appears here, until you decide."));
}
