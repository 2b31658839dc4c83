// Reads a message to screen readers and, unless it is on screen already, shows it for a while.

import { action, byId, fill, h } from "./dom.js";

const SHOWN_MS = 8_000;
const notice = byId("notice");
let [timer, cameFrom] = [null, null];
notice.addEventListener("focusin", ({ relatedTarget }) => (cameFrom = relatedTarget));

function show(content) {
  const hadFocus = notice.contains(document.activeElement);
  fill(notice, content);
  if (hadFocus) (cameFrom?.isConnected ? cameFrom : document.querySelector("dialog[open], #view .scroller"))?.focus({ preventScroll: true });
}

/** `besides` adds to the notice that is showing, rather than taking its place. */
export function announce(message, { visibly = true, undo, besides = false } = {}) {
  if (besides && notice.querySelector(".toast")) return notice.querySelector(".toast > span").append(`\n${message}`);
  const toast = h("span.toast", { onclick: hush }, h("span", { dir: "auto" }, message), undo && action("Undo", undo, { look: "inverse" }));
  raise();
  show(visibly ? toast : h("span.unseen", {}, message));
  clearTimeout(timer);
  // It may go just as a finger comes down on it.
  timer = setTimeout(() => notice.dispatchEvent(new Event("expiring")) && hush(), SHOWN_MS);
}

/** Above an open drawer, and inside an open dialog, outside which nothing can be reached. */
export function raise() {
  const host = document.querySelector("dialog[open]") ?? document.body;
  if (notice.parentNode !== host || byId("sidebar").matches(":popover-open")) host.append(notice);
  notice.togglePopover(true);
}

export const hush = () => show();

export const complain = (refusal) => announce(refusal.message);
