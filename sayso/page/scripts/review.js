// Review: every waiting draft, across engagements, to be decided by keyboard or by touch.

import { card } from "./card.js";
import { action, h, icon, keyed, live } from "./dom.js";
import { facetBar, filtersIn } from "./facets.js";
import { announce, complain } from "./notice.js";
import { named } from "./orders.js";
import { Queue } from "./queue.js";
import { place, reviewLink } from "./route.js";
import { Selection } from "./selection.js";
import { keyHints, listenForKeys, showKeys } from "./shortcuts.js";
import { sentFromHere } from "./tab.js";
import { counted } from "./terms.js";
import { moment } from "./time.js";

const ROWS_DRAWN = 150;
const STRIDE = 50;
const LOOK_AHEAD = 15;

export function reviewView({ desk, asked, settle, signal }) {
  const list = h("ol.drafts", { "aria-label": "Drafts" });
  const drawRows = keyed(list);
  const elements = new WeakMap();
  const selection = new Selection();
  const facets = facetBar(desk, asked, (chosen) => {
    settle(reviewLink(chosen));
    open(chosen);
  });
  let queue, cursor, first, fault, selectingAll;

  const isOpen = (row) => Queue.waits(row) && !row.engagement.verbsSending(row.number).some((verb) => verb !== "change_assertion");
  const itemOf = (row) => row.engagement.items.get(row.number);

  async function open(chosen) {
    const opened = new Queue(desk, filtersIn(chosen));
    [queue, cursor, first, fault, selectingAll] = [opened, null, 0, null, false];
    selection.clear();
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
    selection.prune(queue.rows);
    facets.draw(queue.answer);
    cursor ??= queue.rows[0];
    const shown = queue.rows.slice(first, first + ROWS_DRAWN);
    drawRows(shown, rowElement);
    for (const row of shown) elements.get(row).ariaCurrent = row === cursor ? "true" : null;
  }

  function rowElement(row) {
    const box = h("input", { type: "checkbox", "aria-label": `Select ${row.number} in ${row.engagement.title}`, onchange: () => toggle(row) });
    const read = () => ({ open: isOpen(row), picked: selection.has(row.key) });
    const element = h("li.draft", { tabindex: -1, onfocusin: () => moveTo(row, { focus: false }) },
      row.repeats && h("p.repeats.aside", {}, icon("repeat"), "Much like the one above"),
      live(h("label.pick"), read, (state) => Object.assign(box, { disabled: !state.open, checked: state.picked })),
      card(row.engagement, row.number, { placed: true, related: true, when: moment(row.saidAt) }));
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
    elements.get(row).scrollIntoView({ block: "nearest" });
  }

  const fetchMore = () => queue.more().then(() => desk.changed(), complain);

  async function showMore() {
    if (first + ROWS_DRAWN >= queue.rows.length) await fetchMore();
    if (first + ROWS_DRAWN < queue.rows.length) first += STRIDE;
    desk.changed();
  }

  function step(by) {
    const row = queue.rows[queue.rows.indexOf(cursor) + by];
    if (cursor) moveTo(row ?? cursor);
  }

  /** On to the next that still waits; failing that, back to one that was passed over. */
  async function advance() {
    const onward = () => queue.rows.slice(queue.rows.indexOf(cursor) + 1).find(isOpen);
    if (!onward() && queue.hasMore) await fetchMore();
    const row = onward() ?? queue.rows.find(isOpen);
    if (row && !signal.aborted) moveTo(row);
  }

  async function decide(verb) {
    if (selection.size) {
      await selection.decide(verb);
      desk.changed();
      // Most of them may never have been on the page, so it starts again from what is left.
      if (selectingAll && !signal.aborted) return open(place());
      if (cursor && !isOpen(cursor)) advance();
    } else if (cursor && isOpen(cursor)) {
      const item = itemOf(cursor);
      cursor.engagement.act({ verb, items: [named(item)] });
      // Accepting a proposal brings a question, which is answered here.
      if (!item.replaces || verb !== "commit_assertion") advance();
    }
  }

  function replace() {
    if (!cursor || !isOpen(cursor)) return;
    const button = elements.get(cursor).querySelector(itemOf(cursor).replaces ? ".card > .actions .primary" : "[data-outdated] button");
    if (button) button.click();
    else announce("No saved note is marked as outdated by this draft.");
  }

  function toggle(row) {
    if (selection.has(row.key)) selection.delete(row.key);
    else if (isOpen(row)) selection.add(row.key, row.engagement, itemOf(row));
    desk.changed();
  }

  async function selectAll() {
    const from = queue;
    announce("Selecting…");
    const drafts = await from.everything().catch(complain);
    if (!drafts || from !== queue) return;
    for (const draft of drafts) selection.add(draft.key, desk.engagement(draft.engagement), draft);
    selectingAll = drafts.length > queue.rows.length;
    announce(`${counted(selection.size, "draft")} selected.`, { visibly: false });
    desk.changed();
  }

  function selectNone() {
    selection.clear();
    selectingAll = false;
    desk.changed();
  }

  listenForKeys({
    next: () => step(1),
    previous: () => step(-1),
    save: () => decide("commit_assertion"),
    discard: () => decide("discard_held"),
    edit: () => cursor && isOpen(cursor) && !itemOf(cursor).retracts && elements.get(cursor).querySelector(".card").dispatchEvent(new Event("edit")),
    replace,
    undo: () => desk.undoing.undoLast(),
    select: () => cursor && toggle(cursor),
    selectAll,
    selectNone,
    help: showKeys,
  }, signal);

  desk.on("change", signal, draw);
  desk.on("overview", signal, () => (fault ? open(fault.chosen) : queue.refresh().then(() => desk.changed(), () => {})));
  desk.on("reply", signal, ({ engagement, turn }) => {
    if (!sentFromHere(turn) || !cursor) return;
    const { intent, written } = turn.reply;
    const back = intent === "undo" && queue.rows.find((row) => row.engagement === engagement && written.some((item) => item.display_number === row.number));
    if (back) moveTo(back);
    else if (turn.order?.verb === "affirm" && !isOpen(cursor)) advance();
  });

  const counts = () => ({ total: queue.total, waiting: desk.overview.waiting, fault: fault?.message });
  const edges = () => ({ earlier: first > 0, later: queue.hasMore || first + ROWS_DRAWN < queue.rows.length });
  const showEarlier = () => moveTo(queue.rows[first - 1]);

  open(asked);
  return [
    h("div.scroller.review", { tabindex: 0, role: "region", "aria-label": "Review" },
      h("div.column.panel", {},
        h("div.toolbar", {}, facets.element, live(h("p.tally"), counts, ({ total }) => total > 0 && [
          h("span", { role: "status" }, `${total.toLocaleString()} waiting`), action("Select all", selectAll),
        ])),
        live(h("p.edge"), edges, ({ earlier }) => earlier && h("button.chip", { onclick: showEarlier }, "Earlier drafts")),
        list,
        live(h("p.edge"), edges, ({ later }) => later && h("button.chip", { onclick: showMore }, "Show more")),
        live(h("div"), counts, (state) => ending(state, () => open(fault.chosen))))),
    live(h("div.foot"), () => selection.size, (size) => (
      size ? selectionBar(size, decide, selectNone) : keyHints()
    )),
  ];
}

function selectionBar(size, decide, selectNone) {
  return h("div.column.selection", { role: "group", "aria-label": "Selection" },
    h("b", {}, `${size.toLocaleString()} selected`),
    action("Save", () => decide("commit_assertion"), { look: "primary", name: "Save selected" }),
    action("Discard", () => decide("discard_held"), { look: "outlined", name: "Discard selected" }),
    action("Clear", selectNone));
}

function ending({ total, waiting, fault }, retry) {
  if (fault) return h("p.empty", { role: "alert" }, `${fault} `, action("Try again", retry, { look: "outlined" }));
  return total === 0 && h("div.all-clear", {}, icon("committed"),
    h("h2", {}, waiting ? "Nothing here fits these filters" : "Nothing is waiting"),
    h("p", {}, waiting ? `${counted(waiting, "other draft")} still waiting.` : "What you and your assistants propose appears here, until you decide."));
}
