// A reply's message is worded for clients with no cards, so it quotes what the cards show.
// This leaves out those quotations and nothing else. Wording that it does not know stays whole.

const TRAY_LISTING = /^(\d+ items? held, not yet saved):(\n {2}.*)+/m;

export function withoutQuotations({ companion_message: message, shows_tray, written, question }) {
  const repeated = new Map();
  for (const { display_number: number, content } of written) {
    repeated.set(`Held ${number}: ${content}`, `Held ${number}. `);
  }
  if (question?.before && question.after) repeated.set(`Now: ${question.before}`, "").set(`New: ${question.after}`, "");

  const lines = (shows_tray ? message.replace(TRAY_LISTING, "$1.") : message).split("\n");
  return lines.map((line) => repeated.get(line) ?? `${line}\n`).join("").trimEnd();
}
