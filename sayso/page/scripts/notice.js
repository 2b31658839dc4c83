// Reads a message to screen readers and, unless it is on screen already, shows it for a while.

import { action, byId, fill, h } from "./dom.js";

const SHOWN_MS = 8_000;
const notice = byId("notice");
let timer;

/** `besides` adds to the notice that is showing, rather than taking its place. */
export function announce(message, { visibly = true, undo, besides = false } = {}) {
  if (besides && notice.querySelector(".toast")) return notice.querySelector(".toast > span").append(`\n${message}`);
  const toast = h("span.toast", {}, h("span", { dir: "auto" }, message), undo && action("Undo", undo, { look: "inverse" }));
  raise();
  fill(notice, visibly ? toast : h("span.unseen", {}, message));
  clearTimeout(timer);
  timer = setTimeout(hush, SHOWN_MS);
}

/** Above an open drawer, and inside an open dialog, outside which nothing can be reached. */
export function raise() {
  const host = document.querySelector("dialog[open]") ?? document.body;
  if (notice.parentNode !== host || byId("sidebar").matches(":popover-open")) host.append(notice);
  notice.togglePopover(true);
}

export const hush = () => fill(notice);

export const complain = (refusal) => announce(refusal.message);
