// The operator's tokens: listing them, making an assistant's, and revoking.

import { confirm, openDialog } from "./dialog.js";
import { action, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { engagementChoice } from "./names.js";
import { announce, complain } from "./notice.js";
import { serial } from "./serial.js";
import { moment } from "./time.js";

const POLL_MS = 3_000;

function nameOf({ agent, purpose, current, id }) {
  if (purpose === "browser") return current ? "This browser" : "Another browser";
  return purpose === "terminal" ? "Terminal commands" : agent ?? `Token ${id}`;
}

export function tokenLists(desk, lock, signal) {
  const { client } = desk;
  let [tokens, fault] = [null, null];

  const load = serial(async () => {
    try {
      [{ tokens }, fault] = [await client.get("/tokens"), null];
    } catch (refusal) {
      fault = refusal.message;
    }
    desk.changed();
  });

  function row(token) {
    const reach = token.only ? `Only ${desk.titleOf(token.only)}` : "Every engagement";
    return h("li", {}, icon(token.agent ? "agent" : token.purpose === "browser" ? "browser" : "key"),
      h("div", {},
        h("b", { dir: "auto" }, nameOf(token)),
        h("p.aside", {}, token.agent && `${reach} · `, "Made ", moment(token.created_at), " · ", token.used_at ? ["Last used ", moment(token.used_at)] : "Never used",
          token.expires_at && [" · Expires ", moment(token.expires_at)])),
      !token.current && action("Revoke", () => askToRevoke(token), { look: "outlined", name: `Revoke ${nameOf(token)}` }));
  }

  function askToRevoke(token) {
    const renews = token.purpose === "terminal";
    async function revoke() {
      await client.send("DELETE", `/tokens/${encodeURIComponent(token.id)}`);
      await load();
      announce(renews ? "That token is revoked." : `${nameOf(token)} can no longer reach your memory.`);
    }
    const consequence = renews ? "Any copy of this token stops working. Terminal commands get a new one." : "Whatever uses this token stops working at once, and needs a new one.";
    confirm(`Revoke ${nameOf(token)}?`, "Revoke", () => revoke().catch(complain), `${consequence} Your notes stay as they are.`);
  }

  const name = h("input.field", { "aria-label": "Assistant's name", placeholder: "Assistant's name", maxlength: 100, required: true, autocomplete: "off" });
  const reach = engagementChoice(desk, "What it may read", (one) => !one.archived, "Every engagement");

  async function make() {
    const agent = name.value.trim();
    const { token } = await client.send("POST", "/tokens", { agent, only: reach.value || undefined });
    name.value = "";
    const term = (label, value) => [h("dt.aside", {}, label), h("dd", {}, h("code.command", {}, value))];
    openDialog("box", `A token for ${agent}`,
      h("p", {}, "Copy it now: it is not shown again. The assistant sends it as a bearer token. To propose notes it also needs a grant, such as “you can take notes”."),
      h("dl", {}, term("Token", token), term("MCP address", `${client.url}/mcp`)));
    await Promise.all([lock.engage(), load()]);
  }

  const onsubmit = (event) => {
    event.preventDefault();
    make().catch(complain);
  };
  const list = (ofAgents, none) => live(h("div"), () => tokens?.filter((token) => Boolean(token.agent) === ofAgents) ?? null, (some) => (
    some && (some.length ? h("ul.tokens", {}, some.map(row)) : none)
  ));

  const timer = setInterval(load, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  load();
  return {
    agents: [
      live(h("p.fault", { role: "alert" }), () => fault, (message) => message),
      list(true, h("p.aside", {}, "None is connected. Make a token here, or run ", h("code", {}, "sayso connect"), " in a project.")),
      h("form.controls", { onsubmit }, name, reach, h("button.outlined", {}, "Make a token")),
    ],
    own: list(false),
  };
}
