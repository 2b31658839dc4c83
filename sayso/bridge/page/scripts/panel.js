// What the Memory, Grants and Briefs views share: their frame, and keeping up with the engagement.

import { h } from "./dom.js";
import { complain } from "./notice.js";

export function panel(title, purpose, button, ...content) {
  return h("div.scroller", { tabindex: 0, role: "region", "aria-label": title },
    h("div.column.panel", {},
      h("div.panel-heading", {}, h("div", {}, h("h2", {}, title), h("p", {}, purpose)), button),
      content));
}

/**
 * Runs `load` now, on reconnecting, and after each reply that `matters`: one run at a time,
 * however fast replies come. Returns a function that asks for another run.
 */
export function follow(engagement, signal, matters, load) {
  let [running, wanted] = [false, false];
  async function run() {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      await load().catch(complain);
    }
    running = false;
  }
  engagement.addEventListener("reply", ({ detail }) => matters(detail.reply) && run(), { signal });
  engagement.addEventListener("connected", run, { signal });
  run();
  return run;
}
