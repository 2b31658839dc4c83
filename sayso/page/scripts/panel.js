// What the views beside the conversation share: their frame, and keeping up with the engagement.

import { h } from "./dom.js";
import { complain } from "./notice.js";
import { serial } from "./serial.js";

export function panel(title, purpose, button, ...content) {
  return h("div.scroller", { tabindex: 0, role: "region", "aria-label": title },
    h("div.column.panel", {},
      h("div.panel-heading", {}, h("div", {}, h("h2", {}, title), h("p", {}, purpose)), button),
      content));
}

/**
 * Runs `load` now, on reconnecting, after an erasure, and after each reply that `matters`.
 * Returns a function that asks for another run.
 */
export function follow({ desk, engagement, signal }, matters, load) {
  const run = serial(() => signal.aborted || load().catch(complain));
  desk.on("reply", signal, (from) => from.engagement === engagement && matters(from.turn.reply) && run());
  desk.on("connected", signal, (from) => from.engagement === engagement && run());
  desk.on("erased", signal, run);
  run();
  return run;
}
