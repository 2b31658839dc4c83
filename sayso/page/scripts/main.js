// Finds out who is signed in, then starts the app for them or shows the gate.

import { actAs, get } from "./api.js";
import { startApp } from "./app.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { otherTabs, showGate, signIn } from "./gate.js";
import { announce } from "./notice.js";
import { strandedTurns } from "./outbox.js";
import { fragment, place } from "./route.js";
import { dropKept, keep, recall } from "./tab.js";
import { setClock } from "./time.js";

async function start() {
  const { code, ...destination } = place();
  if (code) {
    history.replaceState(null, "", fragment(destination));
    const refusal = await signIn(code).then(() => null, (refused) => refused);
    if (refusal) return showGate(refusal.message);
  }
  let me, overview;
  try {
    me = await get("/me");
    actAs(me.operator);
    overview = await get("/overview");
  } catch (refusal) {
    return showGate(refusal.status === 401 ? "" : refusal.message);
  }
  setClock(me.now);
  if (recall("operator") !== me.operator) dropKept();
  keep("operator", me.operator);
  run(new Desk(me.operator, overview));
}

function run(desk) {
  const running = new AbortController();
  const { signal } = running;
  const stop = () => {
    desk.close();
    running.abort();
  };
  addEventListener("signed-out", ({ detail }) => {
    stop();
    // What was typed outlasts a sign-in that ran out, but not one that was ended on purpose.
    if (detail?.onPurpose) dropKept();
    showGate(`This tab is no longer signed in as ${desk.operator}.`, desk.operator);
  }, { signal });
  addEventListener("other-record", () => {
    stop();
    startAfresh();
  }, { signal });
  otherTabs.addEventListener("message", ({ data }) => {
    if (data === "signed-out") dispatchEvent(new CustomEvent("signed-out", { detail: { onPurpose: true } }));
    else get("/me").catch(() => {});
  }, { signal });

  byId("app").hidden = false;
  startApp(desk, signal);
  if (recall("notice")) announce(recall("notice"));
  keep("notice", null);
}

/** Nothing that this tab knows still holds, except what was typed. */
function startAfresh() {
  const stranded = strandedTurns();
  dropKept((key) => key !== "operator" && !key.startsWith("draft/"));
  keep("outbox", stranded);
  keep("notice", "Sayso's record is not the one that this tab was showing: a backup may have been restored. This is what it holds now.");
  byId("app").hidden = true;
  location.reload();
}

// A link pasted into an open tab changes only the fragment, and would load nothing.
addEventListener("hashchange", () => place().code && location.reload());
start();
