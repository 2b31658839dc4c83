// Importing a file as drafts, after a look at what it holds, and exporting an engagement.

import { address, engagementPath, sendPatiently } from "./api.js";
import { action, fill, h, icon } from "./dom.js";
import { reviewLink } from "./route.js";
import { randomId } from "./tab.js";
import { counted } from "./terms.js";

const UPLOAD_BYTES = 20 * 1024 * 1024; // as in sayso/schemas/limits.py
const PREVIEWED = 5;
const EXPORTS = { markdown: "Markdown", csv: "CSV", jsonl: "JSON Lines, with history" };

function engagementChoice(desk, label) {
  const names = desk.overview.engagements.map(({ name }) => name);
  return h("select", { "aria-label": label }, (names.length ? names : ["main"]).map((name) => h("option", { value: name }, desk.titleOf(name))));
}

export function importer(desk) {
  const target = engagementChoice(desk, "Import into");
  const outcome = h("div.outcome", { "aria-live": "polite" });
  const picker = h("input.unseen", { type: "file", onchange: () => picker.files[0] && read(picker.files[0]) });
  const say = (...content) => fill(outcome, h("p", {}, content));
  const fail = (message) => fill(outcome, h("p.fault", { role: "alert" }, message));
  let latest;

  async function read(file) {
    latest = file;
    if (file.size > UPLOAD_BYTES) return fail(`${file.name} is over 20 MiB. In a terminal, sayso import takes larger files.`);
    say(`Reading ${file.name}…`);
    try {
      const found = await sendPatiently("POST", "/imports", { filename: file.name }, file);
      if (file === latest) preview(file.name, found);
    } catch (refusal) {
      if (file === latest) fail(refusal.message);
    }
    picker.value = "";
  }

  function preview(filename, { count, preview: notes, warnings, skipped, turns }) {
    const leftOut = Object.entries(skipped).map(([what, amount]) => `Left out: ${what} (${amount.toLocaleString()})`);
    fill(outcome,
      h("p", {}, h("b", { dir: "auto" }, filename), ` has ${counted(count, "note")}${count > PREVIEWED ? ". The first are:" : "."}`),
      h("ul.preview", {}, notes.slice(0, PREVIEWED).map(({ text }) => h("li.words", { dir: "auto" }, text))),
      [...warnings, ...leftOut].map((warning) => h("p.warning", {}, icon("warning"), warning)),
      count > 0 && h("div.actions", {},
        action(`Hold ${counted(count, "note")}`, () => hold(turns, count), { look: "primary" }),
        action("Cancel", () => fill(outcome))));
  }

  async function hold(turns, count) {
    const [engagement, batch] = [desk.engagement(target.value), randomId()];
    let [held, known] = [0, 0];
    for (const text of turns) {
      say(`Holding ${counted(count, "note")}: ${(held + known).toLocaleString()} so far…`);
      const reply = await engagement.bringIn(text, batch);
      if (!reply?.imported) return fail(`The import stopped after ${counted(held, "note")}. ${reply?.companion_message ?? ""} Importing the file again holds only the rest.`);
      held += reply.imported.held;
      known += reply.imported.known;
    }
    say(`${counted(held, "note")} held in ${engagement.title}. `, known > 0 && `${counted(known, "note")} had been seen before. `,
      held > 0 && h("a", { href: reviewLink({ in: engagement.name }) }, "Review them"));
  }

  return [h("div.controls", {}, target, h("label.chip", {}, icon("source"), "Choose a file", picker)), outcome];
}

export function exporter(desk) {
  if (!desk.overview.engagements.length) return h("p.aside", {}, "There is nothing to export yet.");
  const source = engagementChoice(desk, "Export from");
  const format = h("select", { "aria-label": "Format" }, Object.entries(EXPORTS).map(([value, label]) => h("option", { value }, label)));
  const download = h("a.chip", { download: "" }, icon("down"), "Download");
  const aim = () => (download.href = address(`${engagementPath(source.value)}/export`, { format: format.value }));
  aim();
  return h("div.controls", { onchange: aim }, source, format, download);
}
