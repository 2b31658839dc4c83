// Shows the view that the address names, and keeps the frame around it current.

import { startAlerts } from "./alerts.js";
import { briefsView } from "./briefs.js";
import { conversationView } from "./conversation.js";
import { closeDialogs } from "./dialog.js";
import { byId, fill, h, refresh } from "./dom.js";
import { showTyping } from "./editor.js";
import { startFeedback } from "./feedback.js";
import { grantsView } from "./grants.js";
import { startLock } from "./lock.js";
import { manage } from "./manage.js";
import { membersView } from "./members.js";
import { memoryView } from "./memory.js";
import { faultInName, meantBy } from "./names.js";
import { announce, hush } from "./notice.js";
import { reviewView } from "./review.js";
import { amend, fragment, lastEngagement, link, place, rememberEngagement, reviewLink } from "./route.js";
import { settingsView } from "./settings.js";
import { startSidebar } from "./sidebar.js";
import { showTrajectory } from "./trajectory.js";

const TABS = new Map([
  ["conversation", { label: "Conversation", build: conversationView }],
  ["memory", { label: "Memory", build: memoryView }],
  ["grants", { label: "Grants", build: grantsView }],
  ["briefs", { label: "Briefs", build: briefsView }],
  ["members", { label: "Members", build: membersView }],
]);
const ACROSS_ENGAGEMENTS = new Map([
  ["review", { label: "Review", build: reviewView }],
  ["settings", { label: "Settings", build: settingsView }],
]);

export function startApp(desk) {
  const { operator, signal } = desk;
  let [view, built, leavingView, leavingSheet] = [null, null, null, null];

  function engagementFor(name) {
    const { engagements } = desk.overview;
    const meant = name && meantBy(name, engagements);
    if (meant && (desk.summaryOf(meant) || !faultInName(meant))) return meant;
    const last = lastEngagement(operator);
    return desk.summaryOf(last) ? last : (engagements.find((one) => !one.archived)?.name ?? "main");
  }

  function show() {
    if (place().code || place().invite) return;
    // An address left by another operator names their engagements, not this one's.
    if (history.state?.operator && history.state.operator !== operator) history.replaceState(null, "", "#");
    history.replaceState({ ...history.state, operator }, "");
    const { history: number, of, ...asked } = place();
    if (asked.card && !asked.view) return openCard(engagementFor(asked.engagement), asked.card);
    if (!ACROSS_ENGAGEMENTS.has(asked.view)) {
      asked.engagement = engagementFor(asked.engagement);
      amend(fragment({ ...asked, history: number, of }));
    }

    leavingSheet?.abort();
    leavingSheet = new AbortController();
    if (fragment(asked) !== built) build(asked);
    if (number) showTrajectory(desk.engagement(of ?? asked.engagement), Number(number), leavingSheet.signal);
  }

  function build(asked) {
    built = fragment(asked);
    view = TABS.has(asked.view) || ACROSS_ENGAGEMENTS.has(asked.view) ? asked.view : "conversation";
    const engagement = TABS.has(view) ? desk.engagement(asked.engagement) : null;
    desk.current = engagement;
    engagement?.connect();
    if (engagement) rememberEngagement(operator, engagement.name);
    leavingView?.abort();
    leavingView = new AbortController();
    closeDialogs();
    hush();
    const settle = (hash) => amend((built = hash));
    const context = { desk, lock, engagement, asked, settle, signal: leavingView.signal };
    fill(byId("view"), (TABS.get(view) ?? ACROSS_ENGAGEMENTS.get(view)).build(context));
    drawFrame();
    desk.changed();
  }

  /** A link to one card: a draft opens in Review, and anything else with its history. */
  async function openCard(name, number) {
    const wanted = location.hash;
    const item = await desk.engagement(name).get(`assertions/${encodeURIComponent(number)}`).catch((refusal) => refusal);
    if (location.hash !== wanted || signal.aborted) return;
    if (item.state === "held") amend(reviewLink({ engagement: name, card: number }));
    else amend(item.state ? link(name, { view: "memory", history: number }) : reviewLink());
    show();
    if (!item.state) announce(`That card cannot be opened: ${item.message}`);
  }

  function drawFrame() {
    if (!view) return;
    const { current } = desk;
    const title = current?.title ?? ACROSS_ENGAGEMENTS.get(view).label;
    const waiting = desk.toReview;
    document.title = `${waiting ? `(${waiting.toLocaleString()}) ` : ""}${title} · Sayso`;
    setText("title", title);
    setText("connection", desk.lost ? "Reconnecting…" : "");
    const { archived, owner, role, members } = desk.summaryOf(current?.name) ?? {};
    const standing = archived ? "Archived" : owner ? `You are ${role === "editor" ? "an" : "a"} ${role}` : members ? "Shared" : "";
    setText("standing", standing);
    byId("standing").hidden = !standing;
    byId("manage").hidden = role !== "owner";
    byId("views").hidden = !current;
    [...TABS.keys()].forEach((name, position) => Object.assign(byId("views").children[position], {
      href: link(current?.name, name === "conversation" ? {} : { view: name }),
      ariaCurrent: name === view ? "page" : null,
    }));
    sidebar.show(view);
  }

  const lock = startLock(desk);
  const sidebar = startSidebar(desk, signal);
  fill(byId("views"), [...TABS.values()].map(({ label }) => h("a", {}, label)));
  byId("manage").addEventListener("click", () => manage(desk.current), { signal });
  // The overview too, since a hidden tab draws no frames and its title has the count.
  desk.on("overview", signal, drawFrame);
  desk.on("change", signal, () => {
    drawFrame();
    for (const root of [byId("banner"), byId("view"), ...document.querySelectorAll("dialog")]) refresh(root);
  });
  startFeedback(desk, signal, () => view);
  startAlerts(desk, signal);

  addEventListener("hashchange", show, { signal });
  // A phone's keyboard has come up.
  visualViewport.addEventListener("resize", () => showTyping(document), { signal });
  addEventListener("beforeunload", (event) => {
    // Closing the tab now would cut an import short, or lose turns that never reached Sayso.
    if (desk.importing || desk.engagements.some(({ line, outbox }) => line?.state === "lost" && outbox.waiting.length)) event.preventDefault();
  }, { signal });
  signal.addEventListener("abort", () => {
    leavingView?.abort();
    leavingSheet?.abort();
    closeDialogs();
    hush();
    for (const id of ["view", "banner", "asking", "title", "engagements", "archive"]) fill(byId(id));
  });
  show();
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
