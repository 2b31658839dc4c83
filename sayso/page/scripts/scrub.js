// Takes erased words out of text that was typed but not sent, where the server cannot reach them.

const ERASED = "[erased]";
const SHORTEST = 4; // an erased "yes" is no reason to touch a message that has the word
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}_+/=-]*/gu;

const isDistinctive = (word) => word.length >= (/\d/.test(word) ? SHORTEST : 8);
const looksLikeKey = (word) => word.length >= 8 && /\d/.test(word) && /\p{L}/u.test(word);

/** `gone` are the erased texts that this tab knew. There may be others, so any likely key goes too. */
export function scrubber(gone) {
  const wasErased = (word) => isDistinctive(word) && gone.some((text) => text.toLowerCase().includes(word.toLowerCase()));
  return (typed) => gone
    .filter((text) => text.length >= SHORTEST)
    .reduce((rest, text) => rest.replaceAll(text, ERASED), typed)
    .replace(WORD, (word) => (wasErased(word) || looksLikeKey(word) ? ERASED : word));
}
