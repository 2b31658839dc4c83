// One turn and its reply, as they stand in the conversation.

import { card } from "./card.js";
import { action, fill, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { plainly } from "./orders.js";
import { drawParts } from "./parts.js";
import { questionCard } from "./question.js";
import { link, reviewLink } from "./route.js";
import { actor, counted, itemLabel, wordsOf } from "./terms.js";
import { clock, day } from "./time.js";

export function exchange(engagement, seq) {
  // Kept here too, since the engagement lets go of old turns a moment before they leave the page.
  let known;
  const turn = () => (known = engagement.turns.get(seq) ?? known);
  const previous = () => engagement.turns.get(Number(element.previousElementSibling?.dataset.seq));
  const newDay = () => {
    const [earlier, now] = [previous(), turn().received_at];
    if (!now || (earlier && (!earlier.received_at || day(earlier.received_at) === day(now)))) return null;
    return day(now);
  };
  // Words change when they are erased, so each part is drawn again if its own do.
  const saying = () => turn().text != null && !turn().reply?.overheard && [turn().erased, turn().text];
  const answer = () => turn().reply && [turn().reply.companion_message, turn().reply.parts, turn().reply.overheard && turn().reply.written];
  const reply = h("div.reply");
  const element = h("div.exchange", { "data-seq": seq });
  return fill(element,
    live(h("p.day"), newDay, (label) => label),
    live(h("div.said"), saying, (hasWords) => hasWords && said(engagement, turn())),
    live(reply, answer, (answered) => {
      if (!answered) return h("p.aside", {}, "Still working…");
      if (turn().reply.overheard) return overheard(engagement, turn());
      reply.dataset.outcome = turn().reply.outcome;
      return [
        h("img.mark", { src: "/page/icon.svg", alt: "Sayso:" }),
        drawParts(engagement, turn().reply),
        turn().reply.question && questionCard(engagement, seq),
        nextSteps(engagement, turn().reply),
      ];
    }));
}

function said(engagement, turn) {
  const fromAgent = turn.actor_kind === "agent";
  const hasWords = engagement.role === "owner" && !turn.erased && (!turn.order || turn.order.text);
  const erase = () => engagement.order({ verb: "erase", turn: turn.seq });
  return [
    hasWords && action(icon("erase"), erase, { look: "round.erase", name: `Erase exchange ${turn.seq}` }),
    h("p.byline", {}, h(fromAgent ? "b" : "span.unseen", {}, actor(turn, engagement.desk)), " ", clock(turn.received_at)),
    h("p.bubble", { dir: "auto", "data-look": turn.erased ? "erased" : fromAgent ? "agent" : turn.form }, wordsOf(turn)),
  ];
}

/** Another member's turn: only what it did. */
function overheard(engagement, { seq, received_at, reply: { member, written, seated, imported, erased } }) {
  const who = seated?.name ?? engagement.nameOf(member);
  const drafts = written.filter((item) => item.state === "held");
  const deeds = [
    seated && (seated.role ? `is now ${seated.role === "editor" ? "an" : "a"} ${seated.role}` : "is no longer a member"),
    imported && `imported ${counted(imported.held, "draft")}`,
    erased && !written.length && "erased something",
    written.length > 0 && `· ${written.map(itemLabel).join(", ")}`,
  ];
  return [
    h("p.aside.overheard", {}, clock(received_at), " ", h("b", { dir: "auto" }, who), " ", deeds.filter(Boolean).join(" "),
      written.length === 1 && !drafts.length && written[0].content && [": ", h("q", { dir: "auto" }, written[0].content)]),
    drafts.map((item) => card(engagement, item.display_number, { seq, related: true })),
  ];
}

/** What can be done about a reply while it is the one that "undo" or "more" would be about. */
function nextSteps(engagement, { seq, more, brief, shows_tray, written }) {
  const read = () => {
    const idle = !engagement.outbox.waiting.length;
    return {
      undo: idle && engagement.desk.undoing.next(engagement.name) === seq,
      goesOn: idle && more > 0 && !shows_tray && engagement.lastSent?.seq === seq,
      unsettled: engagement.desk.overview.unsettled > 0 && written.some((item) => item.state === "committed" && item.outdates && !item.kept),
    };
  };
  const chip = (label, verb, name) => action(label, () => engagement.order({ verb }), { look: "chip", name });
  return live(h("p.chips"), read, ({ undo, goesOn, unsettled }) => [
    goesOn && chip([icon("down"), "More", h("span.aside", {}, more.toLocaleString())], "show_more", "More"),
    undo && chip([icon("undo"), "Undo"], "undo"),
    unsettled && h("a.chip", { href: reviewLink({ in: engagement.name }) }, icon("swap"), "Settle it in Review"),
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
