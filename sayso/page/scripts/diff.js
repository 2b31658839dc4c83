// Marks the words in which two texts differ.

import { h } from "./dom.js";

const MOST_COMPARISONS = 1_000_000;

// Scripts written without spaces are compared a character at a time.
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+|\s+|\P{M}\p{M}*/gu;

/** The old text with <del> and the new with <ins>, each as a list of nodes, and the share of words that stay. */
export function difference(before, after) {
  const [a, b] = [before.match(TOKEN) ?? [], after.match(TOKEN) ?? []];
  const [keptInA, keptInB] = shared(a, b);
  const words = keptInA.filter((_, i) => a[i].trim());
  const likeness = words.filter(Boolean).length / words.length;
  return { before: marked(a, keptInA, "del"), after: marked(b, keptInB, "ins"), likeness };
}

/** Two texts, one above the other. */
export function comparison(before, after, [oldLabel, newLabel]) {
  const texts = difference(before, after);
  return h("dl.difference", {},
    h("dt", {}, oldLabel), h("dd.words", { dir: "auto" }, texts.before),
    h("dt", {}, newLabel), h("dd.words", { dir: "auto" }, texts.after));
}

/** For each token of each list, whether it is in their longest common subsequence. */
function shared(a, b) {
  const [inA, inB] = [a.map(() => false), b.map(() => false)];
  let [start, endA, endB] = [0, a.length, b.length];
  for (; start < endA && start < endB && a[start] === b[start]; start++) inA[start] = inB[start] = true;
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) inA[--endA] = inB[--endB] = true;
  const [rows, columns] = [endA - start, endB - start];
  if (rows * columns > MOST_COMPARISONS) return [inA, inB];

  const same = (i, j) => a[start + i] === b[start + j];
  const longest = Array.from({ length: rows + 1 }, () => new Uint16Array(columns + 1));
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = columns - 1; j >= 0; j--) {
      longest[i][j] = same(i, j) ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < rows && j < columns; ) {
    if (same(i, j)) inA[start + i++] = inB[start + j++] = true;
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

function marked(tokens, kept, tag) {
  const runs = [];
  tokens.forEach((token, i) => {
    // A space is marked between two changed words, or when it alone has changed.
    const beside = (kept[i - 1] === false) + (kept[i + 1] === false);
    const changed = token.trim() ? !kept[i] : beside === 2 || (!kept[i] && beside === 0);
    if (runs.at(-1)?.changed === changed) runs.at(-1).text += token;
    else runs.push({ changed, text: token });
  });
  return runs.map(({ changed, text }) => (changed ? h(tag, {}, text) : text));
}
