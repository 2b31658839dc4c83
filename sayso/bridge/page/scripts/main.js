// Signs in, then starts the app or says how to sign in.

import { get, post } from "./api.js";
import { startApp } from "./app.js";
import { byId } from "./dom.js";
import { place } from "./route.js";

let app = null;

function showSignedOut(reason) {
  app?.stop();
  byId("app").hidden = true;
  byId("signed-out").hidden = false;
  byId("signed-out-reason").textContent = reason;
  document.title = "Sign in · Sayso";
}

/** Trades the link's code for a cookie. Gives the reason if that failed. */
async function redeem(code) {
  history.replaceState(null, "", location.pathname);
  try {
    await post("/sign-in", { code });
    return "";
  } catch (refusal) {
    return refusal.message;
  }
}

async function start() {
  const { code } = place();
  const fault = code ? await redeem(code) : "";
  let me;
  try {
    // A used link is no matter to a browser that is already signed in.
    me = await get("/me");
  } catch (refusal) {
    return showSignedOut(fault || (refusal.status === 401 ? "" : refusal.message));
  }
  addEventListener("signed-out", () => showSignedOut("You are signed out."), { once: true });
  byId("app").hidden = false;
  app = startApp(me.operator);
}

// A link pasted into an open tab changes only the fragment, and would load nothing.
addEventListener("hashchange", () => place().code && location.reload());
start();
