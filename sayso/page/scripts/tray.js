// The numbered tray, drawn from a reply's `held`.

import { card } from "./card.js";
import { action, h, icon, live } from "./dom.js";
import { reviewLink } from "./route.js";

export function tray(engagement, reply) {
  const numbers = reply.held.map((held) => held.display_number);
  const unlisted = reply.held_total - numbers.length;

  // One that this tray did not count: new, or back from being decided and not among its cards.
  const isNewHere = ({ kind, state, version, display_number: number }) => (
    kind === "note" && state === "held" && !numbers.includes(number) && (version === 1 || !unlisted || number < numbers.at(-1))
  );
  const heldMore = ({ seq, reply: later }) => seq > reply.seq && (later?.imported?.held > 0 || later?.written.some(isNewHere));

  const read = () => ({
    // "All" is the tray as it is now, so it is offered only where that is this one.
    outdated: engagement.ordered.some(heldMore),
    anyNotes: (engagement.latestReply ?? reply).held.some((held) => held.kind === "note"),
    waiting: engagement.outbox.waiting.some((entry) => entry.order?.all),
  });
  const saveAll = ({ outdated, anyNotes, waiting }) => {
    if (outdated) return h("span.aside", {}, "More has been held since");
    const run = () => engagement.act({ verb: "commit_assertion", all: true });
    return anyNotes && action("Save all", run, { look: "outlined", disabled: waiting });
  };

  return h("div.tray", { role: "group", "aria-label": "Tray" },
    h("div.tray-heading", {}, h("span.eyebrow", {}, icon("tray"), "Tray"), live(h("div"), read, saveAll)),
    h("div.cards", {}, numbers.map((number) => card(engagement, number, { seq: reply.seq }))),
    unlisted > 0 && h("p.aside", {},
      `And ${unlisted.toLocaleString()} more, which Save all includes. `,
      h("a", { href: reviewLink({ in: engagement.name }) }, "See them in Review")));
}
