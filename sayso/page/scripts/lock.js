// Choosing a passphrase, and the banner while the owner's is missing or after a reset.

import { openDialog } from "./dialog.js";
import { action, byId, fill, h, live } from "./dom.js";
import { announce } from "./notice.js";
import { moment } from "./time.js";

const SHORTEST = 8;
const RESET_SEEN = "sayso/reset-seen";

export const resetReport = (at) => [
  "The passphrase was removed by hand on ", moment(at), ". If that was not you, a program on that computer did it: check your notes and tokens.",
];

/** A new passphrase, typed twice. `read` throws if the two differ. */
export function passphraseFields() {
  const field = (label) => h("input.field", { type: "password", "aria-label": label, placeholder: label, autocomplete: "new-password", minlength: SHORTEST, required: true });
  const fields = [field("New passphrase"), field("The same again")];
  function read() {
    if (fields[0].value !== fields[1].value) throw new Error("The two are not the same.");
    return fields[0].value;
  }
  return { fields, read };
}

export function startLock(desk) {
  /** As GET /v1/sign-in gives it. */
  let state = {};

  async function load() {
    state = await desk.client.get("/sign-in").catch(() => state);
    desk.changed();
  }

  function choose() {
    const [{ fields, read }, fault] = [passphraseFields(), h("p.fault", { role: "alert" })];
    async function onsubmit(event) {
      event.preventDefault();
      try {
        await desk.client.send("PUT", "/passphrase", { passphrase: read() });
      } catch (refusal) {
        return fill(fault, refusal.message);
      }
      dialog.close();
      announce("The passphrase is set.");
      load();
    }
    const dialog = openDialog("box", "Choose a passphrase",
      h("p", {}, `At least ${SHORTEST} characters. Never give it to an assistant. If it replaces one, your other browsers are signed out.`),
      h("form.setting", { onsubmit }, fields, fault, h("div.actions", {}, h("button.primary", {}, "Set the passphrase"))));
    fields[0].focus();
  }

  function dismiss() {
    localStorage.setItem(RESET_SEEN, state.reset_at);
    desk.changed();
  }

  const warnings = () => ({
    missing: state.owner && state.locked && !state.has_passphrase,
    reset: state.owner && localStorage.getItem(RESET_SEEN) !== state.reset_at && state.reset_at,
  });
  fill(byId("banner"), live(h("div"), warnings, ({ missing, reset }) => [
    reset && h("p", {}, h("span", {}, resetReport(reset)), action("Dismiss", dismiss, { look: "outlined" })),
    missing && h("p", {}, h("span", {}, "An assistant is connected, and Sayso has no passphrase yet."), action("Choose one", choose, { look: "primary" })),
  ]));
  // A first assistant is connected from a terminal, in another window.
  addEventListener("focus", load, { signal: desk.signal });
  load();

  return {
    /** Once an assistant has a token, no credential of the owner's may rest where it can read. */
    async engage() {
      if (state.owner) await desk.client.send("POST", "/lock");
      await load();
    },
    setting: () => live(h("div.setting"), () => state, ({ owner, has_passphrase, reset_at }) => [
      owner && reset_at && h("p.warning", {}, h("span", {}, resetReport(reset_at))),
      h("div.controls", {}, action(owner && !has_passphrase ? "Choose a passphrase" : "Set a new passphrase", choose, { look: "outlined" })),
    ]),
  };
}
