// A reply's message is worded for clients with no cards, so it quotes what the cards show.
// This leaves out those quotations and nothing else. Wording that it does not know stays whole.

const QUOTED_AT_LEAST = 250; // a list quotes only the start of a long note

const flat = (text) => text.replace(/[\s\x1c-\x1e\x85]+/g, " ").trim();

/** For a notice: without the lines that follow a claim and add nothing to its card. */
export const gist = ({ companion_message: message }) => message.replace(/\n(Before: |The original stays|What is retracted).*(\n {4}.*)*/g, "");

/** `shown` are the texts that stand below the message, on cards. */
export function withoutQuotations(message, shown) {
  const starts = shown.filter(Boolean).map((text) => flat(text.slice(0, QUOTED_AT_LEAST)));
  const quotes = (text) => starts.some((start) => flat(text).includes(start));
  const isQuotation = (line) => /^( {2}|Now: |New: )/.test(line) && quotes(line);

  // A note's further lines are indented by four spaces.
  const lines = message.split(/\n(?! {4})/);
  // Cards are followed by their own word on how many more there are.
  const isListed = (line) => isQuotation(line) || (/^ {2}… and \d+ more/.test(line) && isQuotation(lines[lines.indexOf(line) - 1] ?? ""));
  const kept = lines.map((line, i) => {
    if (isListed(line) || (line.startsWith("When: ") && /^Held \d/.test(lines[i - 1]) && quotes(lines[i - 1]))) return "";
    const [, claim, words] = line.match(/^(Held \d+): (.*)$/s) ?? [];
    if (claim && quotes(words)) return `${claim}. `;
    if (line.endsWith(":") && isListed(lines[i + 1] ?? "")) return i === 0 ? `${line}\n` : "";
    return `${line}\n`;
  });
  return kept.join("").trimEnd();
}
