// Reads a message to screen readers and, unless it is on screen already, shows it for a while.

import { byId, fill, h } from "./dom.js";

const SHOWN_MS = 6_000;
let timer;

export function announce(message, { visibly = true } = {}) {
  fill(byId("notice"), h(visibly ? "span.toast" : "span.unseen", {}, message));
  clearTimeout(timer);
  timer = setTimeout(() => fill(byId("notice")), SHOWN_MS);
}

export const complain = (refusal) => announce(refusal.message);
