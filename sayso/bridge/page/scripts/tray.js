// The numbered tray, drawn from a reply's `held`.

import { card } from "./card.js";
import { action, h, icon, live } from "./dom.js";
import { link } from "./route.js";

export function tray(engagement, reply) {
  const numbers = reply.held.map((held) => held.display_number);
  const unlisted = reply.held_total - numbers.length;

  const read = () => {
    const now = engagement.latestReply ?? reply;
    const notes = now.held.filter((held) => held.kind === "note");
    // "commit all" takes the tray as it is now, so it is offered only where that is this one.
    const outdated = notes.some((held) => !numbers.includes(held.display_number))
      || now.held_total - now.held.length > unlisted;
    return { outdated, anyNotes: notes.length > 0, waiting: engagement.isSending("commit all") };
  };
  const saveAll = ({ outdated, anyNotes, waiting }) => {
    if (outdated) return h("span.aside", {}, "More has been held since");
    return anyNotes && action("Save all", () => engagement.say("commit all"), { look: "outlined", disabled: waiting });
  };

  return h("div.tray", { role: "group", "aria-label": "Tray" },
    h("div.tray-heading", {}, h("span.eyebrow", {}, icon("tray"), "Tray"), live(h("div"), read, saveAll)),
    h("div.tray-cards", {}, numbers.map((number) => card(engagement, number))),
    unlisted > 0 && h("p.aside", {},
      `And ${unlisted.toLocaleString()} more, which Save all includes. `,
      h("a", { href: link(engagement.name, { view: "memory" }) }, "See them in Memory")));
}
