// The standing grants that cover an engagement, each with Revoke.

import { list } from "./api.js";
import { card } from "./card.js";
import { action, h, keyed } from "./dom.js";
import { follow, panel } from "./panel.js";
import { grantTerms, itemLabel, stateBadge } from "./terms.js";

export function grantsView(engagement, { signal, engagementNamed }) {
  const cards = h("div.cards");
  const rows = keyed(cards);
  const none = h("p.empty", { hidden: true },
    "No grant stands. To propose one, say something like “you can take notes”.");

  async function load() {
    const { grants } = await list(engagement.name, "grants");
    const byKey = new Map(grants.map((grant) => [`${grant.engagement}/${grant.display_number}`, grant]));
    rows([...byKey.keys()], (key) => {
      const grant = { ...byKey.get(key), state: "committed" };
      if (grant.engagement !== engagement.name) return fromElsewhere(grant, revoke);
      engagement.items.learn(grant);
      return card(engagement, grant.display_number);
    });
    none.hidden = grants.length > 0;
  }

  function revoke(grant) {
    // A number means something only in its own engagement, of which this tab has seen nothing.
    const home = engagementNamed(grant.engagement);
    home.addEventListener("reply", reload, { signal });
    home.say(`revoke ${grant.display_number}`, null);
  }

  const matters = (reply) => reply.outcome === "revoked" || reply.written.some((item) => item.grant);
  const reload = follow(engagement, signal, matters, load);
  addEventListener("focus", reload, { signal });
  return panel("Standing grants", "What agents and the Companion may do here. No grant lets them save.", null, none, cards);
}

function fromElsewhere(grant, revoke) {
  const where = `in ${grant.engagement}`;
  const attributes = { role: "group", "aria-label": `${itemLabel(grant)} ${where}`, "data-kind": "grant", "data-state": "committed" };
  return h("div.card", attributes,
    h("div.heading", {}, stateBadge(grant), h("span.aside", {}, where)),
    h("p.words", { dir: "auto" }, grant.content),
    grantTerms(grant),
    h("div.actions", {},
      action("Revoke", () => revoke(grant), { look: "outlined", name: `Revoke ${grant.display_number} ${where}` })));
}
