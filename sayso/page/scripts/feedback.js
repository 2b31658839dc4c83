// How a reply reaches someone who is not looking at the conversation: as a notice with Undo, or
// as a question, on the card that raised it or else at the foot of the view.

import { byId, h, keyed, refresh } from "./dom.js";
import { announce, hush } from "./notice.js";
import { plainly } from "./orders.js";
import { needsAnswer, questionCard } from "./question.js";
import { sentencesOf } from "./terms.js";

export function startFeedback(desk, signal, currentView) {
  const rows = keyed(byId("asking"));
  const inSight = (engagement) => engagement === desk.current && currentView() === "conversation";
  let told = { batch: null, lines: [] };
  let asked = null;
  /** Whether the last reply that was announced may have quoted a note. */
  let quoting = false;

  desk.on("reply", signal, ({ engagement, turn, batch }) => {
    const { reply } = turn;
    if (reply.overheard) return;
    quoting = !reply.erased;
    if (inSight(engagement)) return announce(reply.companion_message, { visibly: false });
    if (!desk.tab.sent(turn) || turn.form === "import" || reply.erased?.everything) return;
    if (needsAnswer(reply)) {
      asked = { engagement, seq: turn.seq, turnId: turn.turn_id, fresh: true };
      return hush();
    }
    const line = (engagement === desk.current ? "" : `In ${engagement.title}: `) + sentencesOf(reply);
    told = { batch, lines: batch === told.batch ? [...told.lines, line] : [line] };
    const undoable = desk.undoing.isLast(batch);
    announce(told.lines.join("\n"), { undo: undoable && (() => desk.undoing.undoLast()) });
  });
  desk.on("refused", signal, ({ engagement, entry: { order, turn }, message }) => {
    if (turn.form === "speech" && inSight(engagement)) return;
    announce(`${order ? `“${plainly(order).slice(0, 60)}” was not` : "Not"} sent: ${message}`);
  });
  desk.on("notice", signal, ({ message, besides }) => announce(message, { besides }));
  desk.on("erased", signal, () => quoting && hush());
  byId("notice").addEventListener("expiring", () => desk.steady.redraw(hush, true), { signal });

  desk.on("change", signal, () => {
    if (asked && (asked.engagement.asking?.seq !== asked.seq || inSight(asked.engagement))) asked = null;
    const onCard = [...document.querySelectorAll(".card > .question")].findLast(({ dataset }) => dataset.turn === asked?.turnId);
    const heading = () => asked.engagement !== desk.current && h("p.eyebrow", {}, `In ${asked.engagement.title}`);
    rows(asked && !onCard ? [asked] : [], () => h("div.column", {}, heading(), questionCard(asked.engagement, asked.seq, { withMessage: true })));
    refresh(byId("asking"));
    if (!asked?.fresh) return;
    asked.fresh = false;
    // Someone who has gone on to type keeps the keyboard, or their next letter could be the answer.
    if (document.activeElement.matches("textarea, input:not([type=checkbox], [type=radio])")) return;
    const question = onCard ?? byId("asking").querySelector(".question");
    question.focus({ preventScroll: true });
    question.scrollIntoView({ block: "nearest" });
  });
}
