// Shows the engagement and view that the address names, and keeps the frame around them current.

import { briefsView } from "./briefs.js";
import { conversationView } from "./conversation.js";
import { byId, fill, h, refresh } from "./dom.js";
import { Engagement } from "./engagement.js";
import { grantsView } from "./grants.js";
import { memoryView } from "./memory.js";
import { announce } from "./notice.js";
import { engagementsWithTurnsWaiting } from "./outbox.js";
import { needsAnswer } from "./question.js";
import { faultInName, lastEngagement, link, place, rememberEngagement } from "./route.js";
import { startSidebar } from "./sidebar.js";
import { sentFromHere } from "./tab.js";

const VIEWS = new Map([
  ["conversation", { label: "Conversation", build: conversationView }],
  ["memory", { label: "Memory", build: memoryView }],
  ["grants", { label: "Grants", build: grantsView }],
  ["briefs", { label: "Briefs", build: briefsView }],
]);

export function startApp(operator) {
  const open = new Map();
  const sidebar = startSidebar(operator);
  let current, viewName, leaving;

  function engagementNamed(name) {
    if (!open.has(name)) {
      const engagement = new Engagement(operator, name);
      engagement.addEventListener("change", () => changed(engagement));
      engagement.addEventListener("reply", ({ detail }) => replied(engagement, detail));
      open.set(name, engagement);
    }
    return open.get(name);
  }

  function changed(engagement) {
    if (engagement === current) {
      const status = current.line.state === "lost" ? "Reconnecting…" : "";
      if (byId("connection").textContent !== status) byId("connection").textContent = status;
      refresh(byId("view"));
    } else if (open.get(engagement.name) === engagement && !engagement.outbox.waiting.length) {
      // Out of sight, it stays connected only until its turns are answered.
      engagement.line.close();
      open.delete(engagement.name);
    }
  }

  function replied(engagement, turn) {
    const { reply } = turn;
    const inSight = engagement === current && viewName === "conversation";
    sidebar.replied(engagement.name, reply);
    if (inSight) announce(reply.companion_message, { visibly: false });
    if (inSight || !sentFromHere(turn)) return;
    if (engagement === current && needsAnswer(reply)) location.hash = link(current.name);
    else announce(engagement === current ? reply.companion_message : `In ${engagement.name}: ${reply.companion_message}`);
  }

  function show() {
    const { code, engagement, view, brief } = place();
    if (code) return;
    const name = engagement && !faultInName(engagement) ? engagement : lastEngagement();
    if (name !== engagement) history.replaceState(null, "", link(name));
    rememberEngagement(name);

    const previous = current;
    current = engagementNamed(name);
    viewName = VIEWS.has(view) ? view : "conversation";
    leaving?.abort();
    leaving = new AbortController();
    drawFrame(name, viewName);
    sidebar.show(name);
    const { signal } = leaving;
    fill(byId("view"), VIEWS.get(viewName).build(current, { signal, brief, engagementNamed }));
    previous?.changed();
    current.changed();
  }

  const running = new AbortController();
  const whileRunning = { signal: running.signal };
  addEventListener("hashchange", show, whileRunning);
  addEventListener("focus", () => current.recheck(), whileRunning);
  addEventListener("beforeunload", (event) => {
    // Closing the tab now would lose turns that never reached Sayso.
    const stranded = (engagement) => engagement.line.state === "lost" && engagement.outbox.waiting.length;
    if ([...open.values()].some(stranded)) event.preventDefault();
  }, whileRunning);
  show();
  engagementsWithTurnsWaiting(operator).forEach(engagementNamed);

  return {
    stop() {
      running.abort();
      leaving.abort();
      for (const engagement of open.values()) engagement.line.close();
      document.querySelector("dialog")?.close();
      fill(byId("view"));
    },
  };
}

function drawFrame(name, shown) {
  document.title = `${name} · Sayso`;
  byId("title").textContent = name;
  const tabs = byId("views");
  if (!tabs.children.length) fill(tabs, [...VIEWS.values()].map(({ label }) => h("a", {}, label)));
  [...VIEWS.keys()].forEach((view, position) => {
    tabs.children[position].href = link(name, view === "conversation" ? {} : { view });
    tabs.children[position].ariaCurrent = view === shown ? "page" : null;
  });
}
