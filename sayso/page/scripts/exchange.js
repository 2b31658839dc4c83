// One turn and its reply, as they stand in the conversation.

import { card } from "./card.js";
import { action, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { listing, recollections } from "./findings.js";
import { withoutQuotations } from "./message.js";
import { plainly } from "./orders.js";
import { questionCard } from "./question.js";
import { link, reviewLink } from "./route.js";
import { actor, wordsOf } from "./terms.js";
import { clock, day } from "./time.js";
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
  // Words change when they are erased, so each part is drawn again if its own do.
  const saying = () => turn().text != null && [turn().erased, turn().text];
  const answer = () => turn().reply && [turn().reply.companion_message, shownOnCards(turn().reply)];
  return h("div.exchange", {},
    live(h("p.day"), newDay, (label) => label),
    live(h("div.said"), saying, (hasWords) => hasWords && said(engagement, turn())),
    live(h("div.reply"), answer, (answered) => (
      answered ? replyParts(engagement, turn().reply) : h("p.aside", {}, "Still working…")
    )));
}

function said(engagement, turn) {
  const fromAgent = turn.actor_kind === "agent";
  const hasWords = !turn.erased && (!turn.order || turn.order.text);
  const erase = () => engagement.order({ verb: "erase", turn: turn.seq });
  return [
    hasWords && action(icon("erase"), erase, { look: "round.erase", name: `Erase exchange ${turn.seq}` }),
    h("p.byline", {}, h(fromAgent ? "b" : "span.unseen", {}, actor(turn)), " ", clock(turn.received_at)),
    h("p.bubble", { dir: "auto", "data-look": turn.erased ? "erased" : fromAgent ? "agent" : turn.form }, wordsOf(turn)),
  ];
}

const needsCard = (item) => item.state === "held" || (item.grant && item.state === "committed");
const showsTray = (reply) => reply.shows_tray && reply.held.length > 0;

function shownOnCards(reply) {
  const cards = showsTray(reply) ? reply.held : reply.written.filter(needsCard);
  const texts = [...cards, ...reply.listed, ...reply.recalled, ...reply.related].map((item) => item.content);
  return [...texts, reply.question?.before, reply.question?.after];
}

function replyParts(engagement, reply) {
  const { seq } = reply;
  const written = reply.written.filter(needsCard).map((item) => item.display_number);
  return [
    h("img.mark", { src: "/page/icon.svg", alt: "Sayso:" }),
    h("p.message", { dir: "auto", "data-outcome": reply.outcome }, withoutQuotations(reply.companion_message, shownOnCards(reply))),
    showsTray(reply) ? tray(engagement, () => reply.held.map((held) => held.display_number), { seq, foot: rest(engagement, reply.held_total - reply.held.length) }) : written.map((number) => card(engagement, number, { seq, related: true })),
    listing(engagement, reply),
    // A new draft's card shows the notes near it.
    !written.length && recollections(engagement, reply),
    reply.question && questionCard(engagement, seq),
    nextSteps(engagement, reply),
  ];
}

const rest = ({ name }, more) => more > 0 && h("p.aside", {}, `And ${more.toLocaleString()} more. `, h("a", { href: reviewLink({ in: name }) }, "See them in Review"));

/** What can be done about a reply while it is the one that "undo" or "more" would be about. */
function nextSteps(engagement, { seq, more, brief, shows_tray }) {
  const read = () => {
    const idle = !engagement.outbox.waiting.length;
    return {
      undo: idle && engagement.desk.undoing.next(engagement.name) === seq,
      goesOn: idle && more > 0 && !shows_tray && engagement.lastSent?.seq === seq,
    };
  };
  const chip = (label, verb, name) => action(label, () => engagement.order({ verb }), { look: "chip", name });
  return live(h("p.chips"), read, ({ undo, goesOn }) => [
    goesOn && chip([icon("down"), "More", h("span.aside", {}, more.toLocaleString())], "show_more", "More"),
    undo && chip([icon("undo"), "Undo"], "undo"),
    brief && h("a.chip", { href: link(engagement.name, { view: "briefs", brief }) }, icon("brief"), `Read brief ${brief}`),
  ]);
}

/** A turn of this tab that has no reply: on its way, or refused and ready to be edited. */
export function unanswered(engagement, turnId, putInBox) {
  const entry = engagement.outbox.find(turnId);
  const takeBack = () => {
    engagement.outbox.remove(turnId);
    engagement.changed();
    putInBox(entry.turn.text);
  };
  const read = () => ({ refusal: entry.refusal, lost: engagement.line?.state === "lost" });
  const status = ({ refusal, lost }) => {
    if (refusal) return [h("span.fault", { role: "alert" }, `Not sent: ${refusal}`), action("Edit", takeBack)];
    return lost ? "Pending: waiting for the connection" : "Pending…";
  };
  return h("div.exchange.pending", {},
    h("div.said", {}, live(h("p.bubble", { dir: "auto" }), () => (entry.order ? plainly(entry.order) : wordsOf(entry.turn)), (words) => words)),
    live(h("p.progress"), read, status));
}
