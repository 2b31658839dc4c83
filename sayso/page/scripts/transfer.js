// Importing a file as drafts, after a look at what it holds, and exporting an engagement.

import { engagementPath, randomId } from "./client.js";
import { action, fill, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { engagementChoice } from "./names.js";
import { reviewLink } from "./route.js";
import { counted } from "./terms.js";

const UPLOAD_BYTES = 20 * 1024 * 1024; // as in sayso/schemas/limits.py
const READING_MS = 300_000;
const PREVIEWED = 5;
const FORMATS = { "": "From the file", text: "Text, a note a line", markdown: "Markdown", csv: "CSV or TSV", json: "JSON or JSON Lines" };
const EXPORTS = { markdown: "Markdown", csv: "CSV", jsonl: "JSON Lines, with history" };

const options = (labels) => Object.entries(labels).map(([value, label]) => h("option", { value }, label));

/** The readers word their advice for the terminal. Here each flag is a field. */
const withFields = (advice) => advice.replace(/--(column|encoding|format)\b/g, (_, name) => `“${name[0].toUpperCase()}${name.slice(1)}”`);

/** What to say of an import that a reload cut short, if one did. */
export function interruptedImport({ tab, importing }) {
  const progress = !importing && tab.recall("import");
  return progress && `The import of ${progress.filename} stopped after about ${progress.done.toLocaleString()} of ${counted(progress.count, "note")}. Choose the file again in Settings to hold the rest.`;
}

export function importer(desk) {
  const target = engagementChoice(desk, "Import into", (one) => !one.archived && one.role !== "reader");
  const outcome = h("div.outcome", { "aria-live": "polite" });
  const picker = h("input.unseen", { type: "file", onchange: () => picker.files[0] && choose(picker.files[0]) });
  const labelled = (label, field) => h("label.aside", {}, label, field);
  const how = h("form.controls.how", { hidden: true, onchange: read, onsubmit: (event) => event.preventDefault() },
    labelled("Format", h("select", { name: "format" }, options(FORMATS))),
    labelled("Column", h("input.field", { name: "column", placeholder: "From the file", autocomplete: "off" })),
    labelled("Encoding", h("input.field", { name: "encoding", placeholder: "From the file", autocomplete: "off" })));
  const say = (...content) => fill(outcome, h("p", {}, content));
  const fail = (message) => fill(outcome, h("p.fault", { role: "alert" }, withFields(message)));
  let [file, latest] = [null, null];

  function choose(chosen) {
    [file, picker.value] = [chosen, ""];
    if (!desk.importing) desk.tab.keep("import", null);
    how.reset();
    how.hidden = false;
    read();
  }

  async function read() {
    const query = (latest = { filename: file.name, ...Object.fromEntries([...new FormData(how)].filter(([, value]) => value)) });
    if (file.size > UPLOAD_BYTES) return fail(`${file.name} is over 20 MiB. In a terminal, sayso import takes larger files.`);
    say(`Reading ${file.name}…`);
    try {
      const found = await desk.client.request("/imports", { method: "POST", query, body: file, patience: READING_MS });
      if (query === latest) preview(found);
    } catch (refusal) {
      if (query === latest) fail(refusal.message);
    }
  }

  function preview({ count, preview: notes, warnings, skipped, turns }) {
    const leftOut = Object.entries(skipped).map(([what, amount]) => `Left out: ${what} (${amount.toLocaleString()})`);
    fill(outcome,
      h("p", {}, h("b", { dir: "auto" }, file.name), ` has ${counted(count, "note")}${count > PREVIEWED ? ". The first are:" : "."}`),
      h("ul.preview", {}, notes.slice(0, PREVIEWED).map(({ text }) => h("li.words", { dir: "auto" }, text))),
      [...warnings, ...leftOut].map((warning) => h("p.warning", {}, icon("warning"), withFields(warning))),
      count > 0 && h("div.actions", {},
        action(`Hold ${counted(count, "note")}`, () => hold(turns, count), { look: "primary", disabled: desk.importing }),
        action("Cancel", putAway)));
  }

  function putAway() {
    how.hidden = true;
    fill(outcome);
  }

  async function hold(turns, count) {
    const [engagement, batch, filename] = [desk.engagement(target.value), randomId(), file.name];
    let [held, known, stopped] = [0, 0, null];
    putAway();
    desk.importing = true;
    for (const text of turns) {
      desk.tab.keep("import", { filename, done: held + known, count });
      const reply = await engagement.bringIn(text, batch);
      if (!reply?.imported) {
        stopped = `The import stopped after ${counted(held, "note")}. ${reply?.companion_message ?? ""} Importing the file again holds only the rest.`;
        break;
      }
      held += reply.imported.held;
      known += reply.imported.known;
    }
    desk.importing = false;
    desk.tab.keep("import", null);
    desk.changed();
    const done = `${counted(held, "note")} held in ${engagement.title}. ${known ? `${counted(known, "note")} had been seen before. ` : ""}`;
    if (!outcome.isConnected) desk.notify(stopped ?? done);
    else if (stopped) fail(stopped);
    else say(done, held > 0 && h("a", { href: reviewLink({ in: engagement.name }) }, "Review them"));
  }

  const progress = live(h("p", { role: "status" }), () => [desk.importing, desk.tab.recall("import")], ([running, state]) => (
    running ? `Holding ${counted(state?.count ?? 0, "note")}: ${state?.done.toLocaleString()} so far…` : interruptedImport(desk)
  ));
  return [h("div.controls", {}, target, h("label.chip", {}, icon("source"), "Choose a file", picker)), progress, how, outcome];
}

export function exporter(desk) {
  const source = engagementChoice(desk, "Export from", (one) => one.role === "owner");
  const format = h("select", { "aria-label": "Format of the export" }, options(EXPORTS));
  function aim(event) {
    if (desk.summaryOf(source.value)) return (download.href = desk.client.address(`${engagementPath(source.value)}/export`, { format: format.value }));
    event.preventDefault();
    desk.notify("There is nothing to export yet.");
  }
  const download = h("a.chip", { href: "#view=settings", download: "", onclick: aim }, icon("down"), "Download");
  return h("div.controls", {}, source, format, download);
}
