// Below Review's drafts: saved notes that a later one may outdate, and groups of notes with no topic.

import { card } from "./card.js";
import { action, h, keyed, live } from "./dom.js";
import { decides } from "./roles.js";
import { serial } from "./serial.js";
import { act, drew } from "./sight.js";
import { topicField } from "./topics.js";

const ENGAGEMENTS_GROUPED = 5;

const keyOf = (pair) => `${pair.engagement}/${pair.older.display_number}`;

export function upkeep(desk, signal) {
  const [pairs, groups] = [h("div.cards"), h("div.cards")];
  const [drawPairs, drawGroups] = [keyed(pairs), keyed(groups)];
  const section = (title, purpose, content) => h("section.chores", { "aria-label": title, hidden: true }, h("h2", {}, title), h("p.aside", {}, purpose), content);
  const unsettled = section("May be outdated", "Until you settle these, every answer gives both notes.", pairs);
  const unfiled = section("Without a topic", "These notes seem to belong together.", groups);
  /** By key. A pair that has been settled keeps its place. */
  const older = new Map();
  let [only, total] = [null, 0];

  const loadPairs = serial(async () => {
    const answer = desk.overview.unsettled ? await desk.client.get("/review/unsettled") : { pairs: [], total: 0 };
    const fitting = answer.pairs.filter((pair) => !only || pair.engagement === only);
    total = only ? fitting.length : answer.total;
    for (const pair of fitting) {
      const engagement = desk.engagement(pair.engagement);
      // A pair names one later note, and a note may have several.
      const outdated_by = fitting.filter((other) => keyOf(other) === keyOf(pair)).map((other) => other.later.display_number);
      engagement.items.learn({ ...pair.later, state: "committed" }, pair.mark);
      engagement.items.learn({ ...pair.older, state: "committed", outdated_by }, pair.mark, { fetched: true });
      older.set(keyOf(pair), [engagement, pair.older.display_number]);
    }
    desk.steady.redraw(() => drawPairs([...older.keys()], (key) => card(...older.get(key), { placed: true })), true);
    unsettled.hidden = !older.size;
    desk.changed();
  });

  /** Grouping is dear, so it is asked for once, and only for the engagements used last. */
  async function loadGroups() {
    const [wanted, found] = [only, []];
    const names = only ? [only] : desk.overview.engagements.filter((one) => !one.archived).slice(0, ENGAGEMENTS_GROUPED).map(({ name }) => name);
    for (const engagement of names.map((name) => desk.engagement(name)).filter(decides)) {
      for (const notes of (await engagement.get("unfiled")).groups) {
        for (const note of notes) engagement.items.learn({ ...note, state: "committed" });
        found.push([engagement, notes.map((note) => note.display_number)]);
      }
    }
    if (wanted !== only || signal.aborted) return;
    drawGroups(found, (group) => unfiledGroup(...group));
    unfiled.hidden = !found.length;
  }

  // Review's drafts are whole without these, and the next change asks again.
  const quietly = (loading) => loading.catch(() => {});
  desk.on("overview", signal, () => quietly(loadPairs()));
  return {
    element: [unsettled, unfiled],
    count: () => total,
    link: () => total > 0 && action(`${total.toLocaleString()} may be outdated`, () => unsettled.scrollIntoView(), { look: "chip" }),
    show(chosen) {
      only = chosen.in;
      older.clear();
      [loadPairs(), loadGroups()].forEach(quietly);
    },
  };
}

function unfiledGroup(engagement, numbers) {
  const element = h("form.card.group", { "aria-label": `Notes ${numbers.join(", ")} in ${engagement.title}` });
  const field = topicField(engagement, {});
  const left = new Set();
  const chosen = (notes) => notes.filter((note) => !note.topic && !left.has(note.display_number));
  field.required = true;
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    act(element, { verb: "file_assertion", topic: field.value.trim() });
  });

  function line({ display_number: number, content, topic }) {
    const onchange = ({ target }) => {
      left[target.checked ? "delete" : "add"](number);
      engagement.changed();
    };
    return h("label.choice", {},
      h("input", { type: "checkbox", checked: !left.has(number), disabled: Boolean(topic), onchange }),
      h("span", { dir: "auto" }, content), topic && h("span.badge", { dir: "auto" }, topic));
  }

  const read = () => ({ notes: numbers.map((number) => engagement.items.get(number)).filter((note) => note.state === "committed"), left: [...left] });
  return live(element, read, ({ notes }) => [
    h("span.place", { dir: "auto" }, engagement.title),
    h("div.words", {}, notes.map(line)),
    chosen(notes).length > 0 && h("div.controls", {}, field, h("button.outlined", {}, "File them")),
  ], ({ notes }) => drew(element, engagement, chosen(notes)));
}
