// The memory view: every item in any state, by topic or newest first. The server searches and
// pages them, so that the page holds only what has been asked for.

import { card } from "./card.js";
import { action, fill, h, keyed } from "./dom.js";
import { icon } from "./icons.js";
import { follow, panel } from "./panel.js";
import { counted } from "./terms.js";
import { topicHeading } from "./topics.js";

const PAGE = 50;
const TOPIC_PAGE = 500;
const NEWEST = 2 ** 31 - 1;
const TYPING_PAUSE_MS = 150;
const FILTERS = { All: "", Saved: "committed", Held: "held", Discarded: "discarded", Retracted: "retracted" };

/** Each engagement's last results, with the place in them. */
const listings = new WeakMap();

/** `numbers` is null until the first page has come. */
const newListing = (query) => ({ query, numbers: null, elsewhere: [], wanted: PAGE, hasMore: false, byTopic: false, top: 0 });

export function memoryView(context) {
  const { desk, engagement, signal } = context;
  const { items } = engagement;
  // Not in the address, where erasing cannot reach.
  const searchKey = `search/${engagement.name}`;
  const kept = () => desk.tab.recall(searchKey) ?? { q: "", state: "" };
  const cards = h("div.cards");
  const rows = keyed(cards);
  const summary = h("p.aside", { role: "status" });
  const more = h("button.chip", { hidden: true, onclick: showMore }, "Show more");
  let listing = listings.get(engagement);
  let typing;

  /** Reads all that the list spans, since an older item may have come to fit. */
  async function read({ query: { q, state }, wanted }) {
    const query = { q: q || null, ...(state === "mine" ? { mine: true } : { state: state || null }) };
    const topics = q ? [] : (await engagement.list("topics")).topics.map(({ name }) => name);
    const found = { numbers: [], byTopic: topics.length > 0, hasMore: false, elsewhere: [] };
    for (const topic of [...topics, found.byTopic ? "" : null]) {
      const numbers = [];
      let next = topic ? 0 : NEWEST;
      while (next !== null && found.numbers.length + numbers.length < wanted) {
        // The route pages by number, so a topic is read in large pages and then put in its order.
        const paging = topic ? { after: next, limit: TOPIC_PAGE } : { before: next, limit: PAGE };
        const page = await items.fetch({ ...query, topic, ...paging });
        numbers.push(...page.numbers);
        ({ next } = page);
      }
      if (topic) numbers.sort((a, b) => items.get(a).place - items.get(b).place || a - b);
      found.hasMore ||= next !== null || found.numbers.length + numbers.length > wanted;
      found.numbers = [...found.numbers, ...numbers].slice(0, wanted);
    }
    if (["", "committed"].includes(state)) found.elsewhere = await fromElsewhere(engagement, query.q);
    return found;
  }

  async function load() {
    const asked = listing;
    const found = await read(asked).catch((refusal) => asked === listing && failed(refusal));
    if (asked !== listing || !found) return;
    // One that no longer fits stays where it was, showing its new state.
    (listing.numbers ?? []).forEach((number, i, before) => {
      const pushedOffTheEnd = found.hasMore && !before.slice(i).some((other) => found.numbers.includes(other));
      if (!found.numbers.includes(number) && !pushedOffTheEnd) found.numbers.splice(found.numbers.indexOf(before[i - 1]) + 1, 0, number);
    });
    Object.assign(listing, found);
    desk.steady.redraw(draw);
    desk.changed();
  }

  function failed(refusal) {
    if (listing.numbers) throw refusal;
    rows([]);
    more.hidden = true;
    summary.className = "empty";
    fill(summary, `The search failed. ${refusal.message} `, action("Try again", reload, { look: "outlined" }));
  }

  function draw() {
    const { numbers, elsewhere, hasMore, byTopic, query } = listing;
    const groups = Map.groupBy(numbers, (number) => items.get(number).topic ?? "");
    const own = byTopic ? [...groups].flatMap(([topic, some]) => [`topic/${topic}`, ...some]) : numbers;
    const builders = {
      topic: (...name) => topicHeading(engagement, name.join("/")),
      heading: () => h("h3.topic", {}, "From other engagements"),
      note: (home, number) => card(desk.engagement(home), Number(number), { placed: true }),
    };
    rows([...own, ...(elsewhere.length ? ["heading", ...elsewhere] : [])], (key) => {
      const [kind, ...rest] = String(key).split("/");
      return builders[kind]?.(...rest) ?? card(engagement, key);
    });
    const count = numbers.length + elsewhere.length;
    more.hidden = !hasMore;
    summary.className = count ? "aside" : "empty";
    if (count) summary.textContent = `${hasMore ? `The ${byTopic ? "first" : "newest"} ` : ""}${counted(count, "item")}`;
    else summary.textContent = query.q || query.state ? "Nothing matches." : "Nothing has been held here yet.";
  }

  function showMore() {
    listing.wanted += PAGE;
    reload();
  }

  /** Starts a new list if the search has changed. */
  function adopt() {
    if (JSON.stringify(listing?.query) !== JSON.stringify(kept())) listings.set(engagement, (listing = newListing(kept())));
  }

  function oninput() {
    const { q, state } = Object.fromEntries(new FormData(form));
    desk.tab.keep(searchKey, { q: q.trim(), state });
    clearTimeout(typing);
    typing = setTimeout(() => {
      adopt();
      reload();
    }, TYPING_PAUSE_MS);
  }

  function restore() {
    adopt();
    form.elements.q.value = listing.query.q;
    for (const radio of form.elements.state) radio.checked = radio.value === listing.query.state;
  }

  const filter = ([label, value]) => h("label", {}, h("input", { type: "radio", name: "state", value }), label);
  const form = h("form.finder", { role: "search", oninput, onsubmit: (event) => event.preventDefault() },
    h("label.search", {}, icon("search"),
      h("input", { type: "search", name: "q", "aria-label": "Search memory", placeholder: "Search words, or #7", maxlength: 200, autocomplete: "off" })),
    h("div.filters", { role: "radiogroup", "aria-label": "State" }, Object.entries({ ...FILTERS, ...(engagement.role !== "owner" && { Mine: "mine" }) }).map(filter)));
  restore();
  desk.on("erased", signal, restore);
  const reload = follow(context, (reply) => reply.written.length > 0 || reply.imported, load);

  const view = panel("Memory", "Everything that was ever held here, and what became of it.", null, form, summary, cards, more);
  view.addEventListener("scroll", () => (listing.top = view.scrollTop));
  if (listing.numbers) draw();
  queueMicrotask(() => (view.scrollTop = listing.top));
  return view;
}

/** The notes of other engagements that apply here too, as keys. */
async function fromElsewhere(engagement, q) {
  const { assertions } = await engagement.list("assertions", { elsewhere: true, q });
  return assertions.map((note) => {
    engagement.desk.engagement(note.engagement).items.learn(note, null, { fetched: true });
    return `note/${note.engagement}/${note.display_number}`;
  });
}
