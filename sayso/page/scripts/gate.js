// Signing in and out, and the screen for a tab that shows nobody's memory.

import { actAs, get, send } from "./api.js";
import { byId } from "./dom.js";

export const otherTabs = new BroadcastChannel("sign-in");

/** Trades a link's code for the cookie. */
export async function signIn(code) {
  await send("POST", "/sign-in", { code });
  otherTabs.postMessage("signed-in");
}

export async function signOut() {
  await send("POST", "/sign-out");
  otherTabs.postMessage("signed-out");
  dispatchEvent(new CustomEvent("signed-out", { detail: { onPurpose: true } }));
}

/** `former` is the operator that this tab was showing. It goes on as anyone else only if asked to. */
export function showGate(reason, former) {
  actAs(null);
  byId("app").hidden = true;
  byId("gate").hidden = false;
  byId("gate-reason").textContent = reason;
  if (former) byId("gate-command").textContent = `sayso open --operator ${shellWord(former)}`;
  document.title = "Sign in · Sayso";

  async function offer() {
    const me = await get("/me").catch(() => null);
    byId("gate-continue").hidden = !me;
    byId("gate-continue").textContent = me ? `Continue as ${me.operator}` : "";
    return me;
  }
  offer();
  otherTabs.onmessage = async () => {
    const me = await offer();
    if (me && (former ? me.operator === former : !reason)) location.reload();
  };
  byId("gate-continue").onclick = () => location.reload();
  byId("gate-token").onsubmit = (event) => {
    event.preventDefault();
    withToken(event.target.elements.token.value.trim()).catch((refusal) => {
      byId("gate-reason").textContent = refusal.message;
    });
  };
}

async function withToken(token) {
  if (!/^[!-~]+$/.test(token)) throw new Error("That is not a token.");
  const { url } = await send("POST", "/sign-in-links", undefined, { Authorization: `Bearer ${token}` });
  await signIn(new URLSearchParams(new URL(url).hash.slice(1)).get("code"));
  location.reload();
}

const shellWord = (name) => (/^\w[\w.@-]*$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);
