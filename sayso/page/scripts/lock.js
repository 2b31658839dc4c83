// The owner's passphrase: choosing one, and the banner while one is missing or after a reset.

import { openDialog } from "./dialog.js";
import { action, byId, fill, h, live } from "./dom.js";
import { announce } from "./notice.js";
import { moment } from "./time.js";

const SHORTEST = 8;
const RESET_SEEN = "sayso/reset-seen";

export const resetReport = (at) => [
  "The passphrase was removed by hand on ", moment(at), ". If that was not you, a program on that computer did it: check your notes and tokens.",
];

export function startLock(desk) {
  /** As GET /v1/sign-in gives it. */
  let state = {};

  async function load() {
    state = await desk.client.get("/sign-in").catch(() => state);
    desk.changed();
  }

  function choose() {
    const field = (label) => h("input.field", { type: "password", "aria-label": label, placeholder: label, autocomplete: "new-password", minlength: SHORTEST, required: true });
    const [first, again, fault] = [field("New passphrase"), field("The same again"), h("p.fault", { role: "alert" })];
    async function onsubmit(event) {
      event.preventDefault();
      try {
        if (first.value !== again.value) throw new Error("The two are not the same.");
        await desk.client.send("PUT", "/passphrase", { passphrase: first.value });
      } catch (refusal) {
        return fill(fault, refusal.message);
      }
      dialog.close();
      announce("The passphrase is set.");
      load();
    }
    const dialog = openDialog("box", "Choose a passphrase",
      h("p", {}, `At least ${SHORTEST} characters. Terminal commands ask for it, so that an assistant cannot act as you. Never give it to one.`, state.has_passphrase && " Other browsers will be signed out."),
      h("form.setting", { onsubmit }, first, again, fault, h("div.actions", {}, h("button.primary", {}, "Set the passphrase"))));
    first.focus();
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
      reset_at && h("p.warning", {}, h("span", {}, resetReport(reset_at))),
      owner
        ? h("div.controls", {}, action(has_passphrase ? "Set a new passphrase" : "Choose a passphrase", choose, { look: "outlined" }))
        : h("p.aside", {}, "Only the owner of this Sayso has one."),
    ]),
  };
}
