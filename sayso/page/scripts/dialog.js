// A modal dialog: a sheet at the side for reading, or a box in the middle for a short task.

import { action, h } from "./dom.js";
import { icon } from "./icons.js";
import { raise } from "./notice.js";

export function openDialog(look, title, ...content) {
  const dialog = h(`dialog.${look}`, {
    "aria-label": title,
    onclose() {
      raise();
      dialog.remove();
    },
    onclick: ({ target }) => target === dialog && dialog.close(),
  },
  h("div.dialog-body", {},
    h("div.dialog-heading", {},
      h("h2", { dir: "auto" }, title),
      h("button.round", { "aria-label": "Close", onclick: () => dialog.close() }, icon("close"))),
    content));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks before something that is hard to take back. */
export function confirm(title, label, run, consequence) {
  const agree = () => {
    dialog.close();
    run();
  };
  const dialog = openDialog("box", title, h("p", {}, consequence),
    h("div.actions", {}, action(label, agree, { look: "primary.grave" }), action("Cancel", () => dialog.close(), { look: "outlined" })));
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
