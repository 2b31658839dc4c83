// One turn and its reply, as they stand in the conversation.

import { card } from "./card.js";
import { action, h, icon, live } from "./dom.js";
import { withoutQuotations } from "./message.js";
import { questionCard } from "./question.js";
import { link } from "./route.js";
import { actor, wordsOf } from "./terms.js";
import { clock, day } from "./time.js";
import { showTrajectory } from "./trajectory.js";
import { tray } from "./tray.js";

export function exchange(engagement, seq) {
  // Kept here too, since the engagement lets go of old turns a moment before they leave the page.
  let known;
  const turn = () => (known = engagement.turns.get(seq) ?? known);
  const newDay = () => {
    const [earlier, now] = [engagement.turns.get(seq - 1), turn().received_at];
    if (!now || (earlier && (!earlier.received_at || day(earlier.received_at) === day(now)))) return null;
    return day(now);
  };
  return h("div.exchange", {},
    live(h("p.day"), newDay, (label) => label),
    live(h("div.said"), () => turn().text != null, (hasWords) => hasWords && said(turn())),
    live(h("div.reply"), () => Boolean(turn().reply), (answered) => (
      answered ? replyParts(engagement, turn().reply) : h("p.aside", {}, "Still working…")
    )));
}

function said(turn) {
  const fromAgent = turn.actor_kind === "agent";
  return [
    h("p.byline", {}, h(fromAgent ? "b" : "span.unseen", {}, actor(turn)), " ", clock(turn.received_at)),
    h(fromAgent ? "p.bubble.agent" : "p.bubble", { dir: "auto" }, wordsOf(turn)),
  ];
}

function replyParts(engagement, reply) {
  const needsCard = (item) => item.state === "held" || (item.grant && item.state === "committed");
  const numbers = new Set(reply.written.filter(needsCard).map((item) => item.display_number));
  return [
    h("img.mark", { src: "/page/icon.svg", alt: "Sayso:" }),
    h("p.message", { dir: "auto", "data-outcome": reply.outcome }, withoutQuotations(reply)),
    reply.shows_tray && reply.held.length > 0
      ? tray(engagement, reply)
      : [...numbers].map((number) => card(engagement, number)),
    reply.question && questionCard(engagement, reply),
    links(engagement, reply),
  ];
}

/** Ways into the record: the notes that a recall quoted, and a brief that the turn made. */
function links({ name }, { recalled, brief }) {
  if (!recalled.length && !brief) return null;
  const source = ({ engagement, display_number: number, kind }) => h("button.chip",
    { onclick: () => showTrajectory(engagement, number) },
    icon("clock"), `${kind === "grant" ? "Grant" : "Note"} ${number}`, engagement !== name && ` in ${engagement}`);
  return h("p.chips", {},
    recalled.map(source),
    brief && h("a.chip", { href: link(name, { view: "briefs", brief }) }, icon("brief"), `Read brief ${brief}`));
}

/** A turn of this tab that has no reply: on its way, or refused and ready to be edited. */
export function unanswered(engagement, turnId, putInBox) {
  const entry = engagement.outbox.find(turnId);
  const takeBack = () => {
    engagement.outbox.remove(turnId);
    engagement.changed();
    putInBox(entry.turn.text);
  };
  const read = () => ({ refusal: entry.refusal, lost: engagement.line.state === "lost" });
  const status = ({ refusal, lost }) => {
    if (refusal) return [h("span.fault", { role: "alert" }, `Not sent: ${refusal}`), action("Edit", takeBack)];
    return lost ? "Pending: waiting for the connection" : "Pending…";
  };
  return h("div.exchange.pending", {},
    h("div.said", {}, h("p.bubble", { dir: "auto" }, entry.turn.text)),
    live(h("p.progress"), read, status));
}
