// Signing in and out, and the screen for a tab that shows nobody's memory.

import { byId, fill } from "./dom.js";
import { resetReport } from "./lock.js";

export const otherTabs = new BroadcastChannel("sign-in");

const ENDINGS = {
  signed_out: "You signed out.",
  revoked: "This browser's sign-in was revoked.",
  expired: "This browser's sign-in has expired.",
  passphrase_changed: "The passphrase was changed, which signs other browsers out.",
  reset: "The passphrase was reset, which signs every browser out.",
  unknown: "Sayso does not know this browser's sign-in: a backup may have been restored.",
};

/** Trades a link's `code` or the `passphrase` for the cookie. */
export async function signIn(client, proof) {
  await client.send("POST", "/sign-in", proof);
  otherTabs.postMessage("signed-in");
}

export async function signOut(client) {
  await client.send("POST", "/sign-out");
  otherTabs.postMessage("signed-out");
  client.dispatchEvent(new CustomEvent("signed-out", { detail: { onPurpose: true } }));
}

/** `former` is the operator that this tab was showing. It goes on as anyone else only if asked to. */
export function showGate(client, reason, former) {
  const say = (message) => fill(byId("gate-reason"), message);
  client.operator = null;
  byId("app").hidden = true;
  byId("gate").hidden = false;
  document.title = "Sign in · Sayso";
  say(reason);

  async function explain() {
    const { ended, operator, reset_at } = await client.get("/sign-in");
    say([reason, ENDINGS[ended]].filter(Boolean).join(" "));
    fill(byId("gate-reset"), reset_at && resetReport(reset_at)).hidden = !reset_at;
    const whose = former ?? operator;
    if (whose) byId("gate-command").textContent = `sayso open --operator ${shellWord(whose)}`;
  }

  async function offer() {
    const me = await client.get("/me").catch(() => null);
    fill(byId("gate-continue"), me && `Continue as ${me.operator}`).hidden = !me;
    return me;
  }

  const signInWith = (proofIn) => (event) => {
    event.preventDefault();
    proofIn(event.target.elements).then((proof) => signIn(client, proof)).then(() => location.reload(), (refusal) => say(refusal.message));
  };

  // If Sayso cannot be reached, the reason says so already.
  explain().catch(() => {});
  offer();
  otherTabs.onmessage = async () => {
    const me = await offer();
    if (me && (former ? me.operator === former : !reason)) location.reload();
  };
  byId("gate-continue").onclick = () => location.reload();
  byId("gate-passphrase").onsubmit = signInWith(async ({ person, passphrase }) => ({ name: person.value.trim() || undefined, passphrase: passphrase.value }));
  byId("gate-token").onsubmit = signInWith(async ({ token }) => {
    const typed = token.value.trim();
    if (!fieldIn(typed, "invite")) return { code: fieldIn(typed, "code") ?? fieldIn(await linkFor(client, typed), "code") };
    location.hash = `invite=${fieldIn(typed, "invite")}`;
    throw new Error("Opening the invitation…");
  });
}

const fieldIn = (link, name) => new URLSearchParams(link.split("#")[1]).get(name);

async function linkFor(client, token) {
  if (!/^[!-~]+$/.test(token) || token.includes("://")) throw new Error("That is neither a sign-in link nor a token.");
  return (await client.send("POST", "/sign-in-links", undefined, { Authorization: `Bearer ${token}` })).url;
}

const shellWord = (name) => (/^\w[\w.@-]*$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);
