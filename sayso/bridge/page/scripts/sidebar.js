// The operator's engagements, starting a new one, and signing out.

import { get, post } from "./api.js";
import { byId, h, keyed, live, refresh } from "./dom.js";
import { complain } from "./notice.js";
import { faultInName, link } from "./route.js";

export function startSidebar(operator) {
  const rows = keyed(byId("engagements"));
  let heldIn = new Map();
  let current;

  const row = (name) => {
    const anchor = h("a", { href: link(name), onclick: closeDrawer });
    const read = () => ({ held: heldIn.get(name) ?? 0, here: name === current });
    return h("li", {}, live(anchor, read, ({ held, here }) => {
      anchor.ariaCurrent = here ? "true" : null;
      return [
        h("span.name", { dir: "auto" }, name),
        held > 0 && h("span.count", {}, held.toLocaleString(), h("span.unseen", {}, " held")),
      ];
    }));
  };

  function draw() {
    rows([...new Set([current, ...heldIn.keys()])].sort((a, b) => a.localeCompare(b)), row);
    refresh(byId("engagements"));
  }

  async function reload() {
    // While Sayso is out of reach the list stays as it was, and the masthead says why.
    const answer = await get("/engagements").catch(() => null);
    if (answer) heldIn = new Map(answer.engagements.map(({ name, held }) => [name, held]));
    draw();
  }

  const form = byId("new-engagement");
  const field = form.elements.engagement;
  field.addEventListener("input", () => field.setCustomValidity(faultInName(field.value.trim())));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = link(field.value.trim());
    form.reset();
    closeDrawer();
  });

  const signedOut = () => dispatchEvent(new Event("signed-out"));
  const otherTabs = Object.assign(new BroadcastChannel("signed-out"), { onmessage: signedOut });
  byId("operator").textContent = operator;
  byId("sign-out").addEventListener("click", () => {
    post("/sign-out").then(() => {
      otherTabs.postMessage(null);
      signedOut();
    }, complain);
  });
  byId("sidebar").addEventListener("click", (event) => event.target === event.currentTarget && closeDrawer());
  addEventListener("focus", reload);

  return {
    show(name) {
      current = name;
      draw();
      reload();
    },
    replied(name, reply) {
      heldIn.set(name, reply.held_total);
      draw();
    },
  };
}

function closeDrawer() {
  byId("sidebar").togglePopover(false);
}
