// What other members changed since this person last looked.

import { engagementPath } from "./client.js";
import { openDialog } from "./dialog.js";
import { action, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { complain } from "./notice.js";
import { follow } from "./panel.js";
import { change } from "./parts.js";
import { counted } from "./terms.js";
import { moment } from "./time.js";

const LISTED = 200;
const KINDS = { added: "Added", changed: "Changed", ended: "Ended" };

/** A button that lists them. Closing the list counts as having looked. */
export function news(context) {
  const { desk, engagement, signal } = context;
  let [changes, unlisted, until] = [[], 0, null];

  async function load() {
    if (!desk.summaryOf(engagement.name)?.members) return;
    const answer = await engagement.get("changes", { limit: LISTED });
    changes = answer.changes.filter(({ by }) => engagement.nameOf(by) !== desk.operator);
    [unlisted, until] = [answer.total - answer.changes.length, answer.until];
    desk.changed();
  }

  function show() {
    const entry = ({ kind, note: { display_number: number, content }, before, by, at }) => change(engagement, {
      label: [`${KINDS[kind]} by `, h("bdi", {}, engagement.nameOf(by)), ", ", moment(at)],
      number,
      engagement: engagement.name,
      ...(kind === "ended" ? { before: content, after: null } : { before, after: content }),
    });
    const dialog = openDialog("sheet", "Since you last looked", changes.map(entry), unlisted > 0 && h("p.aside", {}, `And ${unlisted.toLocaleString()} more, which Memory has.`));
    const seen = { until };
    dialog.addEventListener("close", () => desk.client.send("PUT", `${engagementPath(engagement.name)}/looked`, seen).then(reload, complain));
    desk.on("erased", signal, () => dialog.close());
  }

  const reload = follow(context, (reply) => reply.overheard && reply.written.length > 0, load);
  return live(h("span"), () => changes.length, (count) => (
    count > 0 && action([icon("clock"), `${counted(count, "change")} since you last looked`], show, { look: "chip" })
  ));
}
