// Renaming, archiving and erasing an engagement.

import { engagementPath } from "./client.js";
import { openDialog } from "./dialog.js";
import { action, h } from "./dom.js";
import { faultInName, meantBy } from "./names.js";
import { announce, complain } from "./notice.js";

const ERASING_MS = 300_000;

export function manage(engagement) {
  const { desk, name, title } = engagement;
  const { archived } = desk.summaryOf(name);

  async function change(fields, done) {
    await desk.client.send("PATCH", engagementPath(name), fields);
    dialog.close();
    announce(done);
  }

  const newTitle = h("input.field", { "aria-label": "Name", value: title, maxlength: 100, required: true, dir: "auto", autocomplete: "off" });
  newTitle.addEventListener("input", () => {
    const other = meantBy(newTitle.value, desk.overview.engagements);
    const taken = other !== name && desk.summaryOf(other) ? "Another engagement has that name." : "";
    newTitle.setCustomValidity(faultInName(newTitle.value) || taken);
  });
  function rename(event) {
    event.preventDefault();
    const wanted = newTitle.value.trim();
    change({ title: wanted === name ? null : wanted }, `It is now called ${wanted}.`).catch(complain);
  }

  const archive = () => change({ archived: !archived }, archived ? `${title} is back in the list.` : `${title} is archived.`).catch(complain);

  const confirmation = h("input.field", { "aria-label": "Type “erase” to confirm", placeholder: "Type “erase” to confirm", autocomplete: "off", autocapitalize: "none" });
  const eraseButton = h("button.primary.grave", { disabled: true }, "Erase for good");
  confirmation.addEventListener("input", () => (eraseButton.disabled = confirmation.value.trim().toLowerCase() !== "erase"));
  async function erase(event) {
    event.preventDefault();
    eraseButton.disabled = true;
    try {
      await desk.client.request(engagementPath(name), { method: "DELETE", patience: ERASING_MS });
      desk.dropTyped(engagement);
      await desk.forget();
      dialog.close();
      announce(`${title} was erased for good. What is left, its numbers and times, is archived.`);
    } catch (refusal) {
      eraseButton.disabled = false;
      complain(refusal);
    }
  }

  const part = (heading, purpose, controls) => h("section.setting", {}, h("h3", {}, heading), h("p", {}, purpose), controls);
  const dialog = openDialog("box", title,
    part("Rename", `Assistants and the terminal reach it by the new name, and still as “${name}”.`,
      h("form.controls", { onsubmit: rename }, newTitle, h("button.outlined", {}, "Rename"))),
    part("Archive", "An archived engagement is folded away in the sidebar. Nothing in it changes.",
      h("div.controls", {}, action(archived ? "Unarchive" : "Archive", archive, { look: "outlined" }))),
    part("Erase", "Removes the words of every note, message and brief in it. This cannot be undone.",
      h("form.controls", { onsubmit: erase }, confirmation, eraseButton)));
}
