// Briefs: making one, reading any version, and downloading it.

import { engagementPath, get, list } from "./api.js";
import { action, fill, h, icon } from "./dom.js";
import { markdown } from "./markdown.js";
import { complain } from "./notice.js";
import { follow, panel } from "./panel.js";
import { link } from "./route.js";
import { actor, counted } from "./terms.js";
import { moment } from "./time.js";

export function briefsView(engagement, { signal, brief: asked }) {
  const { name } = engagement;
  const reader = h("div");
  const versions = h("ul.versions", { "aria-label": "Versions" });
  const earlier = h("button.chip", { hidden: true, onclick: () => listFrom(next).catch(complain) }, "Earlier briefs");
  let next = null;

  const details = (brief) => h("span.aside", {},
    `${counted(brief.notes, "note")} · ${actor(brief)} · `, moment(brief.created_at));
  const row = (brief) => h("li", {},
    h("a", { href: link(name, { view: "briefs", brief: brief.version }) },
      icon("brief"), h("b", {}, `Brief ${brief.version}`), details(brief)));

  async function listFrom(before) {
    const page = await list(name, "briefs", { before });
    fill(versions, before && [...versions.children], page.briefs.map(row));
    next = page.next;
    versions.hidden = versions.children.length < 2;
    earlier.hidden = next === null;
    return page.briefs;
  }

  async function load() {
    const [newest] = await listFrom(null);
    if (!newest) return fill(reader, h("p.empty", {}, "There is no brief yet."));
    const path = `${engagementPath(name)}/briefs/${asked ?? newest.version}`;
    const brief = await get(path);
    fill(reader, h("article.brief", { "aria-label": `Brief ${brief.version}` },
      h("div.brief-heading", {},
        details(brief),
        h("a.chip", { href: `/v1${path}/download`, download: "" }, icon("down"), "Download")),
      h("div.prose", {}, markdown(brief.content))));
  }

  function make() {
    asked = null;
    history.replaceState(null, "", link(name, { view: "briefs" }));
    engagement.say("make a brief");
  }

  follow(engagement, signal, (reply) => reply.brief, load);
  const button = action("Make a brief", make, { look: "primary" });
  return panel("Briefs", "What is saved here, written out as Markdown.", button, reader, versions, earlier);
}
