// Every version of one item: what it said, who made it, when, and the turn that caused it.

import { engagementPath, get, list } from "./api.js";
import { difference } from "./diff.js";
import { fill, h, icon } from "./dom.js";
import { complain } from "./notice.js";
import { actor, counted, grantTerms, stateWord, wordsOf } from "./terms.js";
import { moment } from "./time.js";

export async function showTrajectory(name, number) {
  const item = await get(`${engagementPath(name)}/assertions/${number}`).catch(complain);
  if (!item || document.querySelector("dialog")) return;
  const title = `History of ${item.kind} ${number}`;
  const dialog = h("dialog.sheet", {
    "aria-label": title,
    onclose: () => dialog.remove(),
    onclick: ({ target }) => target === dialog && dialog.close(),
  },
  h("div.sheet-body", {},
    h("div.sheet-heading", {},
      h("h2", {}, title),
      h("button.round", { "aria-label": "Close", onclick: () => dialog.close() }, icon("close"))),
    h("p.aside", {}, `${counted(item.versions.length, "version")} in ${name}. None is ever overwritten.`),
    item.grant && grantTerms(item),
    h("ol.trajectory", {}, item.versions.map((version, i) => step(name, item.kind, version, item.versions[i - 1])))));
  document.body.append(dialog);
  dialog.showModal();
}

function step(name, kind, version, previous) {
  const reworded = previous && previous.content !== version.content;
  const what = previous?.state === version.state ? "Updated" : stateWord(kind, version.state);
  const cause = h("p.cause", {}, `Turn ${version.seq}`, version.engagement !== name && ` in ${version.engagement}`);
  // If the words cannot be fetched, the turn's number still says which it was.
  list(version.engagement, "history", { after: version.seq - 1, limit: 1 }).then(({ history: [turn] }) => {
    if (turn) fill(cause, [...cause.childNodes], ": ", h("q", { dir: "auto" }, wordsOf(turn)));
  }, () => {});
  return h("li", { "data-state": version.state },
    h("p.heading", {}, h("span.state", {}, icon(version.state), what), h("span.aside", {}, `Version ${version.version}`)),
    h("p.words", { dir: "auto" }, reworded ? difference(previous.content, version.content).after : version.content),
    h("p.aside", {}, actor(version), " · ", moment(version.created_at)),
    cause);
}
