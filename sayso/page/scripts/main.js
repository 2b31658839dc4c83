// Finds out who is signed in, then starts the app for them or shows the gate.

import { startApp } from "./app.js";
import { Sayso } from "./client.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { otherTabs, showGate, signIn } from "./gate.js";
import { icon } from "./icons.js";
import { announce } from "./notice.js";
import { strandedTurns } from "./outbox.js";
import { fragment, place, showHistory } from "./route.js";
import { Tab } from "./tab.js";
import { setClock } from "./time.js";
import { interruptedImport } from "./transfer.js";

const client = new Sayso();
const tab = new Tab(sessionStorage);

async function start() {
  const { code, ...destination } = place();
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
    startAfresh();
  }, { signal });
  otherTabs.addEventListener("message", ({ data }) => {
    if (data === "signed-out") client.dispatchEvent(new CustomEvent("signed-out", { detail: { onPurpose: true } }));
    else client.get("/me").catch(() => {});
  }, { signal });

  byId("app").hidden = false;
  startApp(desk);
  const notice = tab.recall("notice") ?? interruptedImport(desk);
  if (notice) announce(notice);
  tab.keep("notice", null);
}

/** Nothing that this tab knows still holds, except what was typed. */
function startAfresh() {
  const stranded = strandedTurns(tab);
  tab.drop((key) => key !== "operator" && !key.startsWith("draft/"));
  tab.keep("outbox", stranded);
  tab.keep("notice", "Sayso's record is not the one that this tab was showing: a backup may have been restored. This is what it holds now.");
  byId("app").hidden = true;
  location.reload();
}

for (const slot of document.querySelectorAll("[data-icon]")) slot.replaceWith(icon(slot.dataset.icon));
// A link pasted into an open tab changes only the fragment, and would load nothing.
addEventListener("hashchange", () => place().code && location.reload());
start();
