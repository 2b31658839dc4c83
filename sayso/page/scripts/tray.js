// A tray: drafts on their cards, with Save all.

import { card } from "./card.js";
import { action, h, keyed, live } from "./dom.js";
import { icon } from "./icons.js";
import { may } from "./roles.js";
import { Selection } from "./selection.js";
import { MOMENT_MS } from "./sight.js";

/** `numbers` gives the drafts to show. `seq` is the exchange that it stands in, if any. */
export function tray(engagement, numbers, { seq, related, foot } = {}) {
  const { items } = engagement;
  const selection = new Selection(engagement.desk);
  const cards = h("div.cards");
  const rows = keyed(cards);
  const atFirst = new Set(numbers());

  function read() {
    rows(numbers(), (number) => card(engagement, number, { seq, related }));
    numbers().forEach((number) => selection.check(engagement, number));
    const drafts = numbers().map((number) => items.get(number)).filter((item) => item.state === "held" && item.kind === "note" && may(engagement, item, "commit_assertion"));
    return { drafts, unread: selection.asking && selection.size, busy: drafts.some((item) => engagement.verbsSending(item.display_number).includes("commit_assertion")) };
  }

  function saveAll(drafts) {
    for (const item of drafts) selection.add(engagement, item, items.hasSeen(item, atFirst.has(item.display_number) ? 0 : MOMENT_MS));
    selection.decide("commit_assertion");
  }

  const buttons = ({ drafts, unread, busy }) => (
    unread ? selection.unreadButtons() : drafts.length > 0 && action("Save all", () => saveAll(drafts), { look: "outlined", disabled: busy })
  );
  return h("div.tray", { role: "group", "aria-label": "Tray" },
    h("div.tray-heading", {}, h("span.eyebrow", {}, icon("tray"), "Tray"), live(h("div.actions"), read, buttons)), cards, foot);
}
