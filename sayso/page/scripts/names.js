// Engagement names. Two that look the same are one, as they are to the bridge.

import { h, live } from "./dom.js";
import { lastEngagement } from "./route.js";

const plain = (name) => name.normalize("NFC").replace(/ +/g, " ").trim();

// Joiners shape Persian words and family emoji, and tags spell some flags.
const SHAPING = /\u200c|\u200d|[\u{e0020}-\u{e007f}]/gu;

/** The engagement that a name means, whether or not it exists yet. Twins from before keep their own. */
export function meantBy(name, engagements) {
  const found = engagements.find((one) => one.name === name)
    ?? engagements.find((one) => plain(one.name) === plain(name))
    ?? engagements.find((one) => one.title && plain(one.title) === plain(name));
  return found?.name ?? plain(name);
}

/** Why a name cannot be an engagement's, or "" if it can. */
export function faultInName(name) {
  const visible = name.replace(SHAPING, "");
  if (!visible.trim()) return "Give it a name.";
  if ([...name].length > 100) return "A name has at most 100 characters.";
  if (/^\.\.?$/.test(name.trim())) return "A name needs more than dots.";
  if (/[/\p{C}]|[^\P{Z} ]/u.test(visible)) return "A name cannot hold a slash or an invisible character.";
  return "";
}

/** A live list of the engagements that it `fits`. It starts on the one that was open last. */
export function engagementChoice(desk, label, fits, last) {
  const select = h("select", { "aria-label": label, onchange: () => (chosen = select.value) });
  let chosen = lastEngagement(desk.operator);
  function read() {
    const names = desk.overview.engagements.filter(fits).map(({ name }) => name);
    return (names.length ? names : ["main"]).map((name) => [name, desk.titleOf(name)]).sort(([, a], [, b]) => a.localeCompare(b));
  }
  return live(select, read, (options) => (
    [...options, ...(last ? [["", last]] : [])].map(([value, title]) => h("option", { value, selected: value === chosen }, title))
  ));
}
