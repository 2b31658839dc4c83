// What a draft would change: the saved notes nearest to it, or the one that it proposes to replace.

import { comparison, difference } from "./diff.js";
import { action, h, icon, live } from "./dom.js";
import { named } from "./orders.js";
import { noteArrival } from "./steady.js";

const NUMBERS_PER_REQUEST = 50;
const ALIKE = 0.35; // below this share of common words, marking the difference marks everything

const batches = new WeakMap();

/** The cards that come into sight together share a request. */
async function nearest(engagement, number) {
  if (!batches.has(engagement)) {
    const numbers = [];
    const answer = new Promise((resume) => setTimeout(resume)).then(() => {
      batches.delete(engagement);
      return engagement.get("related", { numbers: numbers.slice(0, NUMBERS_PER_REQUEST).join() });
    });
    batches.set(engagement, { numbers, answer });
  }
  const { numbers, answer } = batches.get(engagement);
  numbers.push(number);
  return (await answer).related[number];
}

/** Asked for only while the card is on screen, and again when it or memory has changed. */
export function relatedNotes(engagement, number) {
  const { desk } = engagement;
  const element = h("div.related");
  let [found, askedFor, inSight, asking] = [[], null, false, false];

  const isDraft = ({ state, kind, replaces }) => state === "held" && kind === "note" && !replaces;

  async function ask(draft) {
    const wanted = `${draft.version}/${desk.saves}`;
    if (!inSight || asking || wanted === askedFor || !isDraft(draft)) return;
    [askedFor, asking] = [wanted, true];
    // The card is whole without them.
    const latest = (await nearest(engagement, number).catch(() => null)) ?? found;
    if (latest.length !== found.length) noteArrival();
    [found, asking] = [latest, false];
    for (const note of found) desk.engagement(note.engagement).items.learn({ ...note, state: "committed" });
    desk.changed();
  }

  function read() {
    const draft = engagement.items.get(number);
    ask(draft);
    const notes = found.map(({ engagement: home, display_number, may_be_outdated }) => (
      { ...desk.engagement(home).items.get(display_number), home, may_be_outdated }
    ));
    const standing = isDraft(draft) ? notes.filter((note) => note.state === "committed") : [];
    return { draft, notes: standing, busy: engagement.verbsSending(number).length > 0 };
  }

  function row(note, draft, busy) {
    const here = note.home === engagement.name;
    const marked = difference(note.content, draft.content);
    const replace = () => engagement.act({ verb: "replace_assertion", items: [named(note), named(draft)] });
    return h("li", { "data-outdated": note.may_be_outdated && "" },
      h("p.aside", {},
        note.may_be_outdated ? h("b", {}, icon("swap"), "May outdate") : "Related to",
        ` saved note ${note.display_number}`, !here && ` in ${desk.titleOf(note.home)}`),
      note.may_be_outdated
        ? comparison(note.content, draft.content, ["Saved", "Draft"])
        : h("p.words", { dir: "auto" }, marked.likeness >= ALIKE ? marked.before : note.content),
      here && action("Replace", replace, {
        look: note.may_be_outdated ? "outlined" : "quiet",
        name: `Replace ${note.display_number} with ${number}`,
        disabled: busy,
      }));
  }

  new IntersectionObserver((entries) => {
    inSight = entries.at(-1).isIntersecting;
    ask(engagement.items.get(number));
  }, { scrollMargin: "400px" }).observe(element);
  return live(element, read, ({ draft, notes, busy }) => (
    notes.length > 0 && h("ul", { "aria-label": "Related saved notes" }, notes.map((note) => row(note, draft, busy)))
  ));
}

/** An agent's proposal, against what the saved note says now. */
export function proposal(engagement, { replaces, retracts, content }) {
  engagement.items.need(replaces);
  return live(h("div.proposal"), () => engagement.items.get(replaces), (saved) => [
    h("p.aside", {}, h("b", {}, icon("swap"), retracts ? "Would retract" : "Would change"), ` saved note ${replaces}`),
    saved?.state === "committed" && !retracts
      ? comparison(saved.content, content, ["Saved", "Proposed"])
      : h("p.words", { dir: "auto" }, content),
  ]);
}
