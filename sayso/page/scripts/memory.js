// The memory view: every item in any state, newest first. The server searches and pages them,
// so that the page holds only what has been asked for.

import { card } from "./card.js";
import { action, fill, h, icon, keyed } from "./dom.js";
import { follow, panel } from "./panel.js";
import { steadily } from "./steady.js";
import { counted } from "./terms.js";

const PAGE = 50;
const NEWEST = 2 ** 31 - 1;
const TYPING_PAUSE_MS = 150;
const FILTERS = { All: "", Saved: "committed", Held: "held", Discarded: "discarded", Retracted: "retracted" };

/** Each engagement's last search, with its place. Not in the address, where erasing cannot reach. */
const searches = new WeakMap();

/** The list spans numbers `downTo` and above. `next` is undefined before its first page, and null after its last. */
const newSearch = (q = "", state = "") => ({ query: { q, state }, numbers: new Set(), next: undefined, downTo: NEWEST, top: 0 });

export function memoryView(context) {
  const { desk, engagement, signal } = context;
  const cards = h("div.cards");
  const rows = keyed(cards);
  const summary = h("p.aside", { role: "status" });
  const more = h("button.chip", { hidden: true, onclick: showMore }, "Show more");
  let search = searches.get(engagement) ?? newSearch();
  let typing;

  /**
   * Reads all that the list spans, since an older item may have come to fit. One that no longer
   * fits stays, showing its new state.
   */
  async function load() {
    const asked = search;
    const found = [];
    let next = NEWEST;
    try {
      do {
        const page = await engagement.list("assertions", { ...asked.query, before: next, limit: PAGE });
        found.push(...page.assertions);
        next = page.next;
      } while (next !== null && next > asked.downTo && found.length < asked.numbers.size + PAGE);
    } catch (refusal) {
      return asked === search && failed(refusal);
    }
    if (asked !== search) return;
    for (const assertion of found) {
      engagement.items.learn(assertion);
      search.numbers.add(assertion.display_number);
    }
    // So much has arrived that these pages do not reach the rest. It goes, rather than leave a gap.
    for (const number of search.numbers) if (next > search.downTo && number < next) search.numbers.delete(number);
    search.next = next;
    search.downTo = next ?? 0;
    steadily(draw);
  }

  function failed(refusal) {
    if (search.next !== undefined) throw refusal;
    rows([]);
    more.hidden = true;
    summary.className = "empty";
    fill(summary, `The search failed. ${refusal.message} `, action("Try again", reload, { look: "outlined" }));
  }

  function draw() {
    const { numbers, next, query } = search;
    rows([...numbers].sort((a, b) => b - a), (number) => card(engagement, number));
    more.hidden = next === null;
    summary.className = numbers.size ? "aside" : "empty";
    if (numbers.size) summary.textContent = `${next === null ? "" : "The newest "}${counted(numbers.size, "item")}`;
    else summary.textContent = query.q || query.state ? "Nothing matches." : "Nothing has been held here yet.";
  }

  function showMore() {
    search.downTo = Math.min(search.downTo, search.next - 1);
    reload();
  }

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(() => {
      const { q, state } = Object.fromEntries(new FormData(form));
      search = newSearch(q.trim(), state);
      searches.set(engagement, search);
      reload();
    }, TYPING_PAUSE_MS);
  }

  const filter = ([label, value]) => h("label", {},
    h("input", { type: "radio", name: "state", value, checked: value === search.query.state }), label);
  const form = h("form.finder", { role: "search", oninput, onsubmit: (event) => event.preventDefault() },
    h("label.search", {}, icon("search"),
      h("input", { type: "search", name: "q", "aria-label": "Search memory", placeholder: "Search words, or #7", maxlength: 200, autocomplete: "off" })),
    h("div.filters", { role: "radiogroup", "aria-label": "State" }, Object.entries(FILTERS).map(filter)));
  form.elements.q.value = search.query.q;

  const reload = follow(context, (reply) => reply.written.length > 0 || reply.imported, load);
  desk.on("erased", signal, ({ quotes }) => {
    if (!quotes(form.elements.q.value)) return;
    form.elements.q.value = "";
    oninput();
  });
  const view = panel("Memory", "Everything that was ever held here, and what became of it.", null, form, summary, cards, more);
  view.addEventListener("scroll", () => (search.top = view.scrollTop));
  searches.set(engagement, search);
  if (search.next !== undefined) draw();
  queueMicrotask(() => (view.scrollTop = search.top));
  return view;
}
