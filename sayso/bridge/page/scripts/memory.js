// The memory view: every item in any state, newest first. The server searches and pages them,
// so that the page holds only what has been asked for.

import { list } from "./api.js";
import { card } from "./card.js";
import { h, icon, keyed } from "./dom.js";
import { complain } from "./notice.js";
import { follow, panel } from "./panel.js";
import { counted } from "./terms.js";

const PAGE = 50;
const NEWEST = 2 ** 31 - 1;
const TYPING_PAUSE_MS = 150;
const FILTERS = { All: "", Saved: "committed", Held: "held", Discarded: "discarded", Retracted: "retracted" };

export function memoryView(engagement, { signal }) {
  const cards = h("div.cards");
  const rows = keyed(cards);
  const summary = h("p.aside", { role: "status" });
  const more = h("button.chip", { hidden: true, onclick: () => load(search.next).catch(complain) }, "Show more");
  let search = { query: {}, numbers: new Set(), next: undefined };
  let typing;

  /** Adds a page to the list. A card that no longer fits the filter stays, showing its new state. */
  async function load(before = NEWEST) {
    const asked = search;
    const page = await list(engagement.name, "assertions", { ...asked.query, before, limit: PAGE });
    if (asked !== search) return;
    const numbers = page.assertions.map((assertion) => assertion.display_number);
    // More than a page has arrived since: start again rather than leave a gap.
    const apart = before === NEWEST && !search.numbers.has(numbers.at(-1)) && page.next !== null;
    if (apart) search.numbers.clear();
    if (apart || before !== NEWEST || search.next === undefined) search.next = page.next;
    page.assertions.forEach((assertion) => engagement.items.learn(assertion));
    numbers.forEach((number) => search.numbers.add(number));
    draw();
  }

  function draw() {
    const { numbers, next, query } = search;
    rows([...numbers].sort((a, b) => b - a), (number) => card(engagement, number));
    more.hidden = next === null;
    summary.className = numbers.size ? "aside" : "empty";
    if (numbers.size) summary.textContent = `${next === null ? "" : "The newest "}${counted(numbers.size, "item")}`;
    else summary.textContent = query.q || query.state ? "Nothing matches." : "Nothing has been held here yet.";
    engagement.changed();
  }

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(() => {
      const { q, state } = Object.fromEntries(new FormData(form));
      search = { query: { q: q.trim(), state }, numbers: new Set(), next: undefined };
      load().catch(complain);
    }, TYPING_PAUSE_MS);
  }

  const filter = ([label, value]) => h("label", {},
    h("input", { type: "radio", name: "state", value, checked: value === "" }), label);
  const form = h("form.finder", { role: "search", oninput, onsubmit: (event) => event.preventDefault() },
    h("label.search", {}, icon("search"),
      h("input", { type: "search", name: "q", "aria-label": "Search memory", placeholder: "Search", maxlength: 200, autocomplete: "off" })),
    h("div.filters", { role: "radiogroup", "aria-label": "State" }, Object.entries(FILTERS).map(filter)));

  follow(engagement, signal, (reply) => reply.written.length > 0 || reply.imported, load);
  return panel("Memory", "Everything that was ever held here, and what became of it.", null, form, summary, cards, more);
}
