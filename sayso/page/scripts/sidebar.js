// Review's count, the operator's engagements, starting a new one, and signing out.

import { engagementPath } from "./client.js";
import { byId, fill, h, keyed, live, refresh } from "./dom.js";
import { signOut } from "./gate.js";
import { faultInName, meantBy } from "./names.js";
import { announce, complain } from "./notice.js";
import { link, rememberEngagement } from "./route.js";

const count = (amount, unit) => amount > 0 && h("span.count", {}, amount.toLocaleString(), h("span.unseen", {}, ` ${unit}`));

export function startSidebar(desk, signal) {
  const [active, archived] = [keyed(byId("engagements")), keyed(byId("archive"))];

  const row = (name) => {
    const anchor = h("a", { href: link(name) });
    const read = () => ({ title: desk.titleOf(name), held: desk.summaryOf(name)?.held, here: name === desk.current?.name });
    return h("li", {}, live(anchor, read, ({ title, held, here }) => {
      anchor.ariaCurrent = here ? "true" : null;
      return [h("span.name", { dir: "auto" }, title), count(held, "held")];
    }));
  };
  fill(byId("waiting"), live(h("span"), () => desk.toReview, (waiting) => count(waiting, "waiting")));

  const form = byId("new-engagement");
  const field = form.elements.engagement;
  field.addEventListener("input", () => field.setCustomValidity(faultInName(field.value.trim())), { signal });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = meantBy(field.value.trim(), desk.overview.engagements);
    if (!desk.summaryOf(name)) desk.client.send("PUT", engagementPath(name)).catch(complain);
    location.hash = link(name);
    form.reset();
    closeDrawer();
  }, { signal });

  byId("operator").textContent = desk.operator;
  byId("sign-out").addEventListener("click", () => {
    signOut(desk.client).then(
      () => rememberEngagement(desk.operator, null),
      (refusal) => announce(`You are still signed in. ${refusal.message}`));
  }, { signal });
  byId("sidebar").addEventListener("click", ({ target, currentTarget }) => {
    if (target === currentTarget || target.closest("a")) closeDrawer();
  }, { signal });
  signal.addEventListener("abort", closeDrawer);

  return {
    show(view) {
      const names = new Set([...desk.overview.engagements.map(({ name }) => name), desk.current?.name ?? []].flat());
      const sorted = [...names].sort((a, b) => desk.titleOf(a).localeCompare(desk.titleOf(b)));
      const putAway = sorted.filter((name) => desk.summaryOf(name)?.archived);
      active(sorted.filter((name) => !putAway.includes(name)), row);
      archived(putAway, row);
      byId("archive").parentElement.hidden = !putAway.length;
      byId("menu").toggleAttribute("data-waiting", desk.toReview > 0);
      for (const name of ["review", "settings"]) byId(`to-${name}`).ariaCurrent = name === view ? "page" : null;
      refresh(byId("sidebar"));
    },
  };
}

function closeDrawer() {
  byId("sidebar").togglePopover(false);
}
