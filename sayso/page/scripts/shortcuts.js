// Review's keys.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

const KEYS = [
  ["j", "next", "Next draft"],
  ["k", "previous", "Previous draft"],
  ["s", "save", "Save it, or all that are selected"],
  ["d", "discard", "Discard it, or all that are selected"],
  ["e", "edit", "Edit it"],
  ["r", "replace", "Replace the marked note with it"],
  ["u", "undo", "Undo"],
  ["x", "select", "Select it"],
  ["a", "selectAll", "Select all that fit the filters"],
  ["Escape", "selectNone", "Select none"],
  ["?", "help", "Show these keys"],
];
const REPEATABLE = ["next", "previous"];

/** Calls `actions[name]` for each key, unless it is being typed into something. */
export function listenForKeys(actions, signal) {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], #sidebar:popover-open") || event.target.matches("textarea, select, input:not([type=checkbox])")) return;
    const [, name] = KEYS.find(([key]) => key.toLowerCase() === event.key.toLowerCase()) ?? [];
    if (!name) return;
    event.preventDefault();
    if (!event.repeat || REPEATABLE.includes(name)) actions[name]();
  }, { signal });
}

export function showKeys() {
  const row = (keys, meaning) => [h("dt", {}, keys.map((key) => h("kbd", {}, key))), h("dd", {}, meaning)];
  openDialog("box", "Keys", h("dl.keys", {},
    KEYS.map(([key, , meaning]) => row([key === "Escape" ? "Esc" : key], meaning)),
    row(["y", "n"], "Answer a question")));
}

export function keyHints() {
  const hint = ([keys, meaning]) => h("span", {}, [...keys].map((key) => h("kbd", {}, key)), meaning);
  const hints = [["jk", "move"], ["s", "save"], ["d", "discard"], ["e", "edit"], ["r", "replace"], ["x", "select"], ["u", "undo"]];
  return h("p.hints", {}, hints.map(hint), h("button.quiet", { onclick: showKeys }, h("kbd", {}, "?"), "All keys"));
}
