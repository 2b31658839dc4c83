// Review's keys.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

const KEYS = {
  j: "Next draft",
  k: "Previous draft",
  s: "Save it, or all that are selected",
  d: "Discard it, or all that are selected",
  e: "Edit it",
  r: "Replace the marked note with it",
  y: "Answer a question with yes",
  n: "Answer it with no",
  u: "Undo",
  x: "Select it",
  a: "Select all that fit the filters",
  Escape: "Select none",
  "?": "Show these keys",
};
const TYPING_MS = 1_000;

/**
 * Calls `press(key)` for each key, unless it is being typed into something. Text that is typed into
 * nothing must not run as keys, so they rest while it goes on, and after `pause()` until Escape or a click.
 */
export function listenForKeys(press, changed, signal) {
  let [typingUntil, paused] = [0, false];
  function pause(wanted = true) {
    if (paused !== wanted) changed();
    paused = wanted;
  }
  addEventListener("pointerdown", () => pause(false), { signal });
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], #sidebar:popover-open") || event.target.matches("textarea, select, input:not([type=checkbox])")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (paused) return key === "Escape" ? pause(false) : key === " " && event.preventDefault();
    if (/^\p{L}$/u.test(key) && (!(key in KEYS) || event.timeStamp < typingUntil)) return (typingUntil = event.timeStamp + TYPING_MS);
    if (!(key in KEYS)) return;
    event.preventDefault();
    if (!event.repeat || "jk".includes(key)) press(key);
  }, { signal });
  return { pause, isPaused: () => paused };
}

export function showKeys() {
  const row = ([key, meaning]) => [h("dt", {}, h("kbd", {}, key === "Escape" ? "Esc" : key)), h("dd", {}, meaning)];
  openDialog("box", "Keys", h("dl.keys", {}, Object.entries(KEYS).map(row)));
}

export function keyHints() {
  const hint = ([keys, meaning]) => h("span", {}, [...keys].map((key) => h("kbd", {}, key)), meaning);
  const hints = [["jk", "move"], ["s", "save"], ["d", "discard"], ["e", "edit"], ["r", "replace"], ["x", "select"]];
  return h("p.hints", {}, hints.map(hint), h("button.quiet", { onclick: showKeys }, h("kbd", {}, "?"), "All keys"));
}
