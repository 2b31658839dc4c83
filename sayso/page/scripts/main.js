// Finds out who is signed in, then starts the app for them or shows the gate.

import { startApp } from "./app.js";
import { Sayso } from "./client.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { otherTabs, showGate, signIn } from "./gate.js";
import { icon } from "./icons.js";
import { showInvitation } from "./invitation.js";
import { announce } from "./notice.js";
import { strandedTurns } from "./outbox.js";
import { amend, fragment, place, showHistory } from "./route.js";
import { Tab } from "./tab.js";
import { setClock } from "./time.js";
import { interruptedImport } from "./transfer.js";

const client = new Sayso();
const tab = new Tab(sessionStorage);

async function start() {
  const { code, invite, ...destination } = place();
  if (invite) return showInvitation(client, invite);
  if (code) {
    history.replaceState(null, "", fragment(destination));
    const refusal = await signIn(client, { code }).then(() => null, (refused) => refused);
    if (refusal) return showGate(client, refusal.message);
  }
  let me, overview;
  try {
    me = await client.get("/me");
    // Every tab shares the cookie, so each request names the operator that this tab shows.
    client.operator = me.operator;
    overview = await client.get("/overview");
  } catch (refusal) {
    return showGate(client, refusal.status === 401 ? "" : refusal.message);
  }
  setClock(me.now);
  if (tab.recall("operator") !== me.operator) tab.drop();
  tab.keep("operator", me.operator);
  run(new Desk({ client, tab, overview, root: document, showHistory }));
}

function run(desk) {
  const { signal } = desk;
  client.addEventListener("signed-out", ({ detail }) => {
    desk.close();
    // What was typed outlasts a sign-in that ran out, but not one that was ended on purpose.
    if (detail?.onPurpose) tab.drop();
    showGate(client, `This tab is no longer signed in as ${desk.operator}.`, desk.operator);
  }, { signal });
  client.addEventListener("other-record", () => {
    desk.close();
    startAfresh(desk);
  }, { signal });
  otherTabs.addEventListener("message", ({ data }) => {
    if (data === "signed-out") client.dispatchEvent(new CustomEvent("signed-out", { detail: { onPurpose: true } }));
    else client.get("/me").catch(() => {});
  }, { signal });

  const notice = whyAfresh(desk) ?? interruptedImport(desk);
  byId("app").hidden = false;
  startApp(desk);
  if (notice) announce(notice);
}

/** Nothing that this tab knows still holds, except what was typed. */
function startAfresh({ engagements, everShared }) {
  const stranded = strandedTurns(tab);
  tab.drop((key) => key !== "operator" && !key.startsWith("draft/"));
  tab.keep("outbox", stranded);
  tab.keep("afresh", engagements.map(({ name }) => name).filter((name) => everShared.has(name)));
  byId("app").hidden = true;
  location.reload();
}

/** Losing a shared engagement looks to a tab as a restore does, so the reason is told once it has read again. */
function whyAfresh(desk) {
  const shared = tab.recall("afresh");
  tab.keep("afresh", null);
  const lost = shared?.find((name) => !desk.summaryOf(name)?.owner);
  if (!lost) return shared && "Sayso's record is not the one that this tab was showing: a backup may have been restored. This is what it holds now.";
  if (place().engagement === lost) amend("#");
  return `You are no longer a member of ${lost}.`;
}

for (const slot of document.querySelectorAll("[data-icon]")) slot.replaceWith(icon(slot.dataset.icon));
// A link pasted into an open tab changes only the fragment, and would load nothing.
addEventListener("hashchange", () => (place().code || place().invite) && location.reload());
start();
