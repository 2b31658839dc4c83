// Briefs: making one, reading any version, and downloading it.

import { engagementPath } from "./client.js";
import { action, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { markdown } from "./markdown.js";
import { complain } from "./notice.js";
import { follow, panel } from "./panel.js";
import { link } from "./route.js";
import { counted } from "./terms.js";
import { moment } from "./time.js";

const PRINTED_LINE = 110;

export function briefsView(context) {
  const { engagement, settle } = context;
  const { name } = engagement;
  const reader = h("div");
  const versions = h("nav.chips", { "aria-label": "Versions" });
  let asked = Number(context.asked.brief) || null;
  let [listed, shown, whole] = [[], null, false];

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
    const brief = shown && await engagement.get(`briefs/${shown}`, { whole });
    drawVersions(next);
    const why = listed.length ? "Nothing is saved here now, so there is no current brief." : "There is no brief yet.";
    fill(reader, brief ? article(brief) : h("p.empty", {}, why));
  }

  function article(brief) {
    const download = engagement.desk.client.address(`${engagementPath(name)}/briefs/${brief.version}/download`, { whole });
    const onchange = ({ target }) => {
      whole = target.checked;
      reload();
    };
    const prose = h("div.prose", {}, markdown(brief.content));
    // On paper, the type is as large as lets it stay on one page.
    const lines = brief.content.split("\n").filter(Boolean).reduce((sum, line) => sum + Math.ceil(line.length / PRINTED_LINE) + line.startsWith("#") / 2, 0);
    prose.style.setProperty("--lines", whole ? 1 : lines);
    return h("article.brief", { "aria-label": `Brief ${brief.version}` },
      h("div.brief-heading", {},
        h("span.aside", {}, `${counted(brief.notes, "note")} · `, moment(brief.created_at)),
        h("div.chips", {},
          h("label.chip", {}, h("input", { type: "checkbox", checked: whole, onchange }), "Every note"),
          action("Print", () => print(), { look: "chip" }),
          h("a.chip", { href: download, download: "" }, icon("down"), "Download"))),
      brief.outdated && h("p.warning", {}, icon("warning"), "Saved notes have changed since this brief was made."),
      prose);
  }

  function make() {
    asked = null;
    settle(link(name, { view: "briefs" }));
    engagement.order({ verb: "render" });
  }

  const reload = follow(context, (reply) => reply.brief || reply.written.length > 0, load);
  const button = action("Make a brief", make, { look: "primary" });
  return panel("Briefs", "What is true now, as a handover of one page.", button, versions, reader);
}
