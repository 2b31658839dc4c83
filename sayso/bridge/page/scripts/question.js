// A question card. It can be answered only in the tab that was asked, and only while it is open.

import { difference } from "./diff.js";
import { action, h, live } from "./dom.js";
import { sentFromHere } from "./tab.js";

// For each kind: its title, and what its yes and its no are called.
const KINDS = {
  supersede: ["Correct a saved note", "Apply", "Keep"],
  reading: ["Is this what you meant?", "Apply", "Keep"],
  retract: ["Take out of memory", "Retract", "Keep"],
  commit_all: ["Save the whole tray", "Save them", "Not now"],
  brief: ["A new brief", "Make it", "Not now"],
  hold: ["Hold as a note", "Hold it", "No"],
  confirm: ["Is this what you meant?", "Yes", "No"],
  which_item: ["Which one?", null, "Never mind"],
  which_span: ["Which words?", null, "Never mind"],
};

/** Whether a reply's question is worth leaving one's place for. The offer of a brief is not. */
export const needsAnswer = ({ question }) => Boolean(question) && question.kind !== "brief";

export function questionCard(engagement, reply) {
  const { question } = reply;
  const [title, yes, no] = KINDS[question.kind] ?? KINDS.confirm;
  const remaining = () => new Date(question.expires_at) - Date.now();
  if (remaining() > 0) setTimeout(() => engagement.changed(), remaining() + 50);

  const standing = () => {
    if (!sentFromHere(engagement.turns.get(reply.seq) ?? {})) return "Asked elsewhere";
    if (engagement.asking?.seq !== reply.seq) return "No longer open";
    return remaining() > 0 ? "open" : "Expired";
  };
  const answer = (label, text, look) => action(label, () => standing() === "open" && engagement.say(text), { look });
  const option = (text) => {
    const item = question.kind === "which_item" && engagement.items.get(Number(text));
    return answer(item ? `${text}: ${item.content}` : text, text, "outlined");
  };

  const element = h("div.question", { role: "group", "aria-label": `Question: ${title}` });
  return live(element, standing, (state) => {
    element.toggleAttribute("data-open", state === "open");
    // With no texts to compare and no buttons, it would add nothing to the message above it.
    element.hidden = state === "No longer open" && !question.after;
    return [
      h("div.heading", {}, h("span.state", {}, title), state !== "open" && h("span.aside", {}, state)),
      texts(question),
      state === "open" && h("div.actions", {},
        yes ? answer(yes, "yes", "primary") : question.options.map(option),
        answer(no, "no", "outlined")),
    ];
  });
}

function texts({ before, after }) {
  const words = (tag, content) => h(`${tag}.words`, { dir: "auto" }, content);
  if (before == null || after == null) return (before ?? after) && words("p", before ?? after);
  const marked = difference(before, after);
  return h("dl.difference", {},
    h("dt", {}, "Old"), words("dd", marked.before),
    h("dt", {}, "New"), words("dd", marked.after));
}
