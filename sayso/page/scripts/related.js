// The other notes on a card: those near a draft, the one that it proposes to change, and later ones that may outdate it.

import { comparison, difference } from "./diff.js";
import { action, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { decides } from "./roles.js";
import { act, drew } from "./sight.js";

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
  const list = h("div.related");
  let [found, askedFor, inSight, asking] = [[], null, false, false];

  const isDraft = ({ state, kind, replaces }) => state === "held" && kind === "note" && !replaces;

  async function ask(draft) {
    const wanted = `${draft.version}/${desk.saves}`;
    if (!inSight || asking || wanted === askedFor || !isDraft(draft)) return;
    [askedFor, asking] = [wanted, true];
    // The card is whole without them.
    const latest = (await nearest(engagement, number).catch(() => null)) ?? found;
    if (latest.length !== found.length) desk.steady.noteArrival();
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
    return { draft, role: engagement.role, notes: standing, busy: engagement.verbsSending(number).length > 0 };
  }

  function row(note, draft, busy) {
    const here = note.home === engagement.name;
    const marked = difference(note.content, draft.content);
    const replace = () => act(element, { verb: "replace_assertion" });
    const element = h("li", { "data-outdated": note.may_be_outdated && "" },
      h("p.aside", {},
        note.may_be_outdated ? h("b", {}, icon("swap"), "May outdate") : "Related to",
        ` saved note ${note.display_number}`, !here && ` in ${desk.titleOf(note.home)}`),
      note.may_be_outdated
        ? comparison(note.content, draft.content, ["Saved", "Draft"])
        : h("p.words", { dir: "auto" }, marked.likeness >= ALIKE ? marked.before : note.content),
      here && decides(engagement) && action("Replace", replace, {
        look: note.may_be_outdated ? "outlined" : "quiet",
        name: `Replace ${note.display_number} with ${number}`,
        key: note.may_be_outdated ? "r" : null,
        disabled: busy,
      }));
    drew(element, engagement, [note, draft]);
    return element;
  }

  new IntersectionObserver((entries) => {
    inSight = entries.at(-1).isIntersecting;
    ask(engagement.items.get(number));
  }, { scrollMargin: "400px" }).observe(list);
  return live(list, read, ({ draft, notes, busy }) => (
    notes.length > 0 && h("ul", { "aria-label": "Related saved notes" }, notes.map((note) => row(note, draft, busy)))
  ), ({ draft, notes }) => {
    const older = notes.find((note) => note.may_be_outdated && note.home === engagement.name);
    if (isDraft(draft)) engagement.items.outdating.set(number, older?.display_number);
  });
}

/** The later notes that may outdate a saved one, each with the three ways to settle it. */
export function laterNotes(engagement, number) {
  const { items } = engagement;

  function read() {
    const older = items.get(number);
    const numbers = (older.state === "committed" && older.outdated_by) || [];
    numbers.forEach((later) => items.need(later));
    const notes = numbers.map((later) => items.get(later)).filter((note) => note?.state === "committed");
    return notes.length > 0 && { older, notes, role: engagement.role, busy: [number, ...numbers].some((one) => engagement.verbsSending(one).length) };
  }

  function row(older, later, busy) {
    const other = later.display_number;
    const settle = (label, name, order, about) => action(label, () => act(element, order, about), { look: "outlined", name, disabled: busy });
    const element = h("li", { "data-outdated": "" },
      h("p.aside", {}, h("b", {}, icon("swap"), "May be outdated"), ` by saved note ${other}`),
      h("p.words", { dir: "auto" }, later.content),
      decides(engagement) && h("div.actions", {},
        settle("Replace", `Replace ${number} with ${other}`, { verb: "replace_assertion", text: later.content }),
        settle(`End ${number}`, `End ${number}`, { verb: "retract_assertion", reason: `Outdated by note ${other}` }, number),
        settle("Keep both", `Keep both ${number} and ${other}`, { verb: "keep_both" }, other)));
    drew(element, engagement, [older, later]);
    return element;
  }

  return live(h("div.related"), read, (state) => (
    state && h("ul", { "aria-label": "Later saved notes" }, state.notes.map((later) => row(state.older, later, state.busy)))
  ));
}

/** An agent's proposal, against what the saved note says now. */
export function proposal({ replaces, retracts, content, topic }, saved) {
  const stands = saved?.state === "committed";
  const refiles = !retracts && content === saved?.content;
  return h("div.proposal", {},
    h("p.aside", {}, h("b", {}, icon("swap"), retracts ? "Would retract" : refiles ? "Would file" : "Would change"), ` saved note ${replaces}`,
      refiles && topic && [" under ", h("bdi", {}, topic)],
      saved && !stands && ", which is no longer saved"),
    stands && !retracts && !refiles ? comparison(saved.content, content, ["Saved", "Proposed"]) : h("p.words", { dir: "auto" }, content));
}
