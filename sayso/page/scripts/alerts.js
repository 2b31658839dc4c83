// A browser notification when an assistant proposes something and nobody is looking at the page.

import { link } from "./route.js";

const key = (operator) => `sayso/notify/${operator}`;

export const canNotify = () => "Notification" in window;

export const notifies = (operator) => canNotify() && Notification.permission === "granted" && key(operator) in localStorage;

/** Gives whether they are now on, since the browser may refuse. */
export async function setNotifying(operator, on) {
  if (on && (await Notification.requestPermission()) === "granted") localStorage.setItem(key(operator), "on");
  else localStorage.removeItem(key(operator));
  return notifies(operator);
}

export function startAlerts(desk, signal) {
  const saidAt = ({ proposal }) => new Date(proposal?.said_at ?? 0);
  let newest = saidAt(desk.overview);
  desk.on("overview", signal, () => {
    const { proposal, waiting } = desk.overview;
    if (saidAt(desk.overview) <= newest) return;
    newest = saidAt(desk.overview);
    if (!notifies(desk.operator) || document.hasFocus()) return;
    // Never the draft's words: the system keeps notifications where erasing cannot reach.
    const body = `In ${desk.titleOf(proposal.engagement)}. ${waiting.toLocaleString()} waiting for review.`;
    const notification = new Notification(`${proposal.proposed_by} has a proposal`, { body, tag: "sayso", icon: "/page/icon.svg" });
    notification.onclick = () => {
      focus();
      location.hash = link(proposal.engagement, { card: proposal.display_number });
      notification.close();
    };
  });
}
