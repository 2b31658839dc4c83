// Settings: who can reach this memory, notifications, and notes in and out.

import { canNotify, notifies, setNotifying } from "./alerts.js";
import { h } from "./dom.js";
import { announce } from "./notice.js";
import { tokenLists } from "./tokens.js";
import { exporter, importer } from "./transfer.js";

export function settingsView({ desk, lock, signal }) {
  const tokens = tokenLists(desk, lock, signal);
  const section = (title, purpose, content) => h("section.setting", { "aria-label": title }, h("h2", {}, title), h("p", {}, purpose), content);
  return h("div.scroller", { tabindex: 0, role: "region", "aria-label": "Settings" },
    h("div.column.panel", {},
      section("Assistants", "They can read, and propose under a grant. Only you can save.", tokens.agents),
      section("Your tokens and browsers", "Each of these can do all that you can.", tokens.own),
      section("Passphrase", "It signs you in here, and proves to the terminal that you are no assistant.", lock.setting()),
      canNotify() && section("Notifications", "They name the assistant and the engagement, never the draft.", notifications(desk)),
      section("Import", "Notes from a file arrive as drafts, and wait in Review.", importer(desk)),
      section("Export", "Download one engagement's notes.", exporter(desk))));
}

function notifications({ operator }) {
  async function onchange({ target }) {
    const wanted = target.checked;
    target.checked = await setNotifying(operator, wanted);
    if (wanted && !target.checked) announce("The browser does not allow notifications from this page. Its site settings can change that.");
  }
  return h("label.choice", {},
    h("input", { type: "checkbox", checked: notifies(operator), onchange }), "Notify me of new proposals while a Sayso tab is open");
}
