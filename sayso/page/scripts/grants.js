// The standing grants that cover an engagement, each with Revoke.

import { card } from "./card.js";
import { h, keyed } from "./dom.js";
import { follow, panel } from "./panel.js";

export function grantsView(context) {
  const { desk, engagement, signal } = context;
  const cards = h("div.cards");
  const rows = keyed(cards);
  const none = h("p.empty", { hidden: true },
    "No grant stands. To propose one, say something like “you can take notes”.");

  async function load() {
    const { grants } = await engagement.list("grants");
    const byKey = new Map(grants.map((grant) => [`${grant.engagement}/${grant.display_number}`, grant]));
    rows([...byKey.keys()], (key) => {
      const grant = byKey.get(key);
      // A number means something only in its own engagement, so that is where Revoke is sent.
      const home = desk.engagement(grant.engagement);
      home.items.learn({ ...grant, state: "committed" });
      return card(home, grant.display_number, { placed: home !== engagement });
    });
    none.hidden = grants.length > 0;
  }

  desk.on("grants", signal, follow(context, (reply) => reply.written.some((item) => item.grant), load));
  return panel("Standing grants", "What agents and the Companion may do here. No grant lets them save.", null, none, cards);
}
