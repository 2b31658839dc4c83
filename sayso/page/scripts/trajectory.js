// An item's card, and every version of it: what it said, who made it, when, and the turn that caused it.

import { card } from "./card.js";
import { openDialog } from "./dialog.js";
import { difference } from "./diff.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { complain } from "./notice.js";
import { leaveHistory } from "./route.js";
import { serial } from "./serial.js";
import { actor, counted, itemWord, particulars, wasUsed, wordsOf } from "./terms.js";
import { moment } from "./time.js";

export async function showTrajectory(engagement, number, signal) {
  const { desk, items } = engagement;
  const versions = h("div");
  let drawn;

  const load = serial(async () => {
    const [item] = (await items.fetch({ numbers: number })).assertions;
    if (!item) throw new Error(`There is no item ${number}.`);
    drawn = item.version;
    fill(versions,
      h("p.aside", {}, `${counted(item.versions.length, "version")} in ${engagement.title}.`),
      h("ol.trajectory", {}, item.versions.map((version, i) => step(engagement, item, version, item.versions[i - 1]))));
    return item;
  });

  const item = await load().catch(complain);
  if (signal.aborted) return;
  if (!item) return leaveHistory();
  const dialog = openDialog("sheet", `History of ${item.kind} ${number}`, card(engagement, number), versions);
  dialog.addEventListener("close", leaveHistory, { signal });
  signal.addEventListener("abort", () => dialog.close());
  desk.on("erased", signal, () => load().catch(complain));
  desk.on("change", signal, () => {
    if (items.get(number).version === drawn) return;
    drawn = items.get(number).version;
    load().catch(complain);
  });
}

function whatHappened(item, version, previous) {
  if (version.version === item.version && wasUsed(item)) return itemWord(item);
  if (previous?.state === version.state) return "Updated";
  const cameBack = previous && (version.state === "held" || (version.state === "committed" && previous.state === "retracted"));
  return cameBack ? "Restored" : itemWord({ kind: item.kind, state: version.state });
}

function step({ desk, name }, item, version, previous) {
  const reworded = previous?.content && previous.content !== version.content;
  const cause = h("p.cause", {}, `Turn ${version.seq}`, version.engagement !== name && ` in ${desk.titleOf(version.engagement)}`);
  // If the words cannot be fetched, the turn's number still says which it was.
  desk.engagement(version.engagement).list("history", { after: version.seq - 1, limit: 1 }).then(({ history: [turn] }) => {
    if (turn?.seq === version.seq && turn.text && !turn.erased) cause.append(": ", h("q", { dir: "auto" }, wordsOf(turn)));
  }, () => {});
  return h("li", { "data-state": version.state },
    h("p.heading", {},
      h("span.state", {}, icon(version.state), whatHappened(item, version, previous)), h("span.aside", {}, `Version ${version.version}`)),
    h("p.words", { dir: "auto" }, reworded ? difference(previous.content, version.content).after : version.content),
    particulars({ until: version.until, reason: version.reason }),
    h("p.aside", {}, version.topic && ["Under ", h("bdi", {}, version.topic), " · "], actor(version, desk), " · ", moment(version.created_at)),
    cause);
}
