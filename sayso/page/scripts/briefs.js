// Briefs: making one, reading any version, and downloading it.

import { engagementPath } from "./client.js";
import { action, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { markdown } from "./markdown.js";
import { complain } from "./notice.js";
import { follow, panel } from "./panel.js";
import { link } from "./route.js";
import { actor, counted } from "./terms.js";
import { moment } from "./time.js";

export function briefsView(context) {
  const { engagement, settle } = context;
  const { name } = engagement;
  const reader = h("div");
  const versions = h("nav.chips", { "aria-label": "Versions" });
  let asked = Number(context.asked.brief) || null;
  let [listed, shown] = [[], null];

  async function listFrom(before) {
    const { briefs, next } = await engagement.list("briefs", { before });
    listed = before ? [...listed, ...briefs] : briefs;
    return next;
  }

  function drawVersions(next) {
    const earlier = () => listFrom(next).then(drawVersions, complain);
    fill(versions,
      listed.map(({ version }) => h("a.chip",
        { href: link(name, { view: "briefs", brief: version }), "aria-current": version === shown && "true" }, `Brief ${version}`)),
      next !== null && h("button.chip", { onclick: earlier }, "Earlier briefs"));
    versions.hidden = listed.every(({ version }) => version === shown);
  }

  async function load() {
    const next = await listFrom(null);
    const saved = await engagement.list("assertions", { state: "committed", kind: "note", limit: 1 });
    shown = asked ?? (saved.assertions.length ? listed[0]?.version : null);
    const brief = shown && await engagement.get(`briefs/${shown}`);
    drawVersions(next);
    const why = listed.length ? "Nothing is saved here now, so there is no current brief." : "There is no brief yet.";
    fill(reader, brief ? article(brief) : h("p.empty", {}, why));
  }

  function article(brief) {
    const download = engagement.desk.client.address(`${engagementPath(name)}/briefs/${brief.version}/download`);
    const changedSince = (turn) => new Date(turn.received_at) > new Date(brief.created_at)
      && turn.reply && turn.reply.brief !== brief.version && changesMemory(turn.reply);
    const outdated = brief.version < listed[0].version || engagement.ordered.some(changedSince);
    return h("article.brief", { "aria-label": `Brief ${brief.version}` },
      h("div.brief-heading", {},
        h("span.aside", {}, `${counted(brief.notes, "note")} · ${actor(brief)} · `, moment(brief.created_at)),
        outdated && h("span.badge", {}, "Memory may have changed since"),
        h("a.chip", { href: download, download: "" }, icon("down"), "Download")),
      h("div.prose", {}, markdown(brief.content)));
  }

  function make() {
    asked = null;
    settle(link(name, { view: "briefs" }));
    engagement.order({ verb: "render" });
  }

  follow(context, (reply) => reply.brief || changesMemory(reply), load);
  const button = action("Make a brief", make, { look: "primary" });
  return panel("Briefs", "What is saved here, written out as Markdown.", button, versions, reader);
}

function changesMemory({ written, intent }) {
  return written.some(({ kind, state }) => kind === "note" && (intent === "undo" || !["held", "discarded"].includes(state)));
}
