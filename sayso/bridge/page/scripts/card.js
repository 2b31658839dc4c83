// An item's card. Wherever it stands, it shows the item's present state, and its buttons send
// the same turns that a person could type.

import { action, h, icon, live, refresh } from "./dom.js";
import { grantTerms, itemLabel, stateBadge } from "./terms.js";
import { showTrajectory } from "./trajectory.js";

const BUTTONS = {
  note: {
    held: [["Save", "commit"], ["Change"], ["Discard", "discard"]],
    committed: [["Change"], ["Retract", "retract"]],
  },
  grant: {
    held: [["Grant", "commit"], ["Change"], ["Discard", "discard"]],
    committed: [["Revoke", "revoke"]],
  },
};
const LOOKS = { commit: "primary", revoke: "outlined" };

export function card(engagement, number) {
  const element = h("div.card", { role: "group" });
  let editor = null;

  const buttonsOf = (item) => BUTTONS[item.kind][item.state] ?? [];
  const commandsOf = (item) => buttonsOf(item).flatMap(([, verb]) => (verb ? `${verb} ${number}` : []));

  function edit(item) {
    editor = editorFor(engagement, item, () => {
      editor = null;
      refresh(element);
    });
    refresh(element);
    editor.querySelector("textarea").focus();
  }

  function buttons(item, waiting) {
    return h("div.actions", {}, buttonsOf(item).map(([label, verb]) => {
      const run = verb ? () => engagement.say(`${verb} ${number}`) : () => edit(item);
      return action(label, run, { look: LOOKS[verb], name: `${label} ${number}`, disabled: waiting });
    }));
  }

  const read = () => {
    const item = engagement.items.get(number);
    return { item, waiting: engagement.isSending(...commandsOf(item)), editing: editor !== null };
  };
  return live(element, read, ({ item, waiting, editing }) => {
    Object.assign(element.dataset, { kind: item.kind, state: item.state });
    element.setAttribute("aria-label", itemLabel(item));
    const history = h("button.history", {
      "aria-label": `History of ${number}`,
      onclick: () => showTrajectory(engagement.name, number),
    }, icon("clock"), "History");
    return [
      h("div.heading", {}, stateBadge(item), aside(item, waiting), history),
      h("p.words", { dir: "auto" }, item.content),
      item.grant && grantTerms(item),
      editing ? editor : buttons(item, waiting),
    ];
  });
}

function aside(item, waiting) {
  if (waiting) return h("span.aside", {}, "Waiting for the reply…");
  if (item.grant) return item.state === "held" && h("span.aside", {}, "Permits nothing yet");
  return item.proposed_by && h("span.aside", {}, `from ${item.proposed_by}`);
}

function editorFor(engagement, item, close) {
  const number = item.display_number;
  // As of now: if the item changes while this is open, the server refuses to write over it.
  const seenSeq = engagement.seen;
  const field = h("textarea", { "aria-label": `New text for ${number}`, dir: "auto", rows: 2, required: true });
  field.value = item.content;
  const onsubmit = (event) => {
    event.preventDefault();
    const text = field.value.trim();
    const moved = engagement.items.get(number).version !== item.version;
    if (text && text !== item.content) engagement.say(`change ${number} to "${text}"`, moved ? seenSeq : undefined);
    close();
  };
  const form = h("form.editor", { onsubmit }, field,
    h("div.actions", {}, h("button.primary", {}, "Update"), action("Cancel", close)));
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    else submitOnEnter(event);
  });
  return form;
}

export function submitOnEnter(event) {
  // Enter also confirms a word in an input method, and that must not send it.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}
