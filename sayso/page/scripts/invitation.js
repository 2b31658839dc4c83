// The screen that an invitation's link opens.

import { action, byId, fill, h } from "./dom.js";
import { otherTabs, showGate } from "./gate.js";
import { passphraseFields } from "./lock.js";
import { ROLES } from "./roles.js";
import { amend, link } from "./route.js";
import { personName } from "./terms.js";

export async function showInvitation(client, code) {
  let invitation;
  try {
    invitation = await client.send("POST", "/invites/preview", { code });
  } catch (refusal) {
    if (refusal.status) amend("#");
    return showGate(client, refusal.message);
  }
  const { owner, title, role } = invitation;
  const me = await client.get("/me").catch(() => null);
  const [screen, fault] = [byId("invitation"), h("p.fault", { role: "alert" })];
  const name = h("input.field", { "aria-label": "Your name", placeholder: "Your name", autocomplete: "username", maxlength: 100, required: true });
  const passphrase = passphraseFields();

  async function accept(newcomer) {
    try {
      const { engagement } = await client.send("POST", "/invites/accept", { code, ...newcomer?.() });
      otherTabs.postMessage("signed-in");
      amend(link(engagement));
      location.reload();
    } catch (refusal) {
      fill(fault, refusal.message);
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    accept(() => ({ name: name.value.trim(), passphrase: passphrase.read() }));
  }

  // The address keeps the code, so this screen comes back once they have signed in.
  function signInFirst() {
    screen.hidden = true;
    showGate(client, "Sign in, and then accept the invitation.");
  }

  const roles = Object.keys(ROLES);
  document.title = "An invitation · Sayso";
  fill(screen,
    h("img", { src: "/page/icon.svg", alt: "", width: 52, height: 52 }),
    h("h1", {}, "Join ", h("bdi", {}, title)),
    h("p", {}, "The invitation is from ", h("bdi", {}, personName(owner)), "."),
    h("p", {}, `You join as ${role === "editor" ? "an" : "a"} ${role}, who ${roles.slice(0, roles.indexOf(role) + 1).map((each) => ROLES[each]).join("; ")}. Other members see your name and the notes that you add here, but not your messages.`),
    fault,
    me ? action(`Join as ${me.operator}`, () => accept(), { look: "primary" }) : [
      h("p", {}, "Choose a name and a passphrase. With them you can sign in on any device."),
      h("form.setting", { onsubmit }, name, passphrase.fields, h("button.primary", {}, "Join")),
      action("I have a sign-in already", signInFirst),
    ]).hidden = false;
}
