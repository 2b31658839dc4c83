// The operator's tokens, each with Revoke.

import { get, send } from "./api.js";
import { openDialog } from "./dialog.js";
import { action, fill, h, icon } from "./dom.js";
import { announce, complain } from "./notice.js";
import { moment } from "./time.js";

const nameOf = ({ agent, purpose, current, id }) => {
  if (purpose === "browser") return current ? "This browser" : "Another browser";
  return agent ?? `Token ${id}`;
};

export function tokenLists(desk) {
  const [agents, own] = [h("div"), h("div")];

  async function load() {
    const { tokens } = await get("/tokens");
    const list = (some) => h("ul.tokens", {}, some.map(row));
    const connected = tokens.filter((token) => token.agent);
    fill(agents, connected.length ? list(connected) : h("p.aside", {}, "None is connected. In a terminal, ", h("code", {}, "sayso connect"), " adds one."));
    fill(own, list(tokens.filter((token) => !token.agent)));
  }

  function row(token) {
    const reach = token.only ? `Only ${desk.titleOf(token.only)}` : "Every engagement";
    return h("li", {}, icon(token.agent ? "agent" : token.purpose === "browser" ? "browser" : "key"),
      h("div", {},
        h("b", { dir: "auto" }, nameOf(token)),
        h("p.aside", {}, token.agent && `${reach} · `, "Made ", moment(token.created_at), " · ", token.used_at ? ["Last used ", moment(token.used_at)] : "Never used")),
      !token.current && action("Revoke", () => confirm(token), { look: "outlined", name: `Revoke ${nameOf(token)}` }));
  }

  function confirm(token) {
    async function revoke() {
      dialog.close();
      await send("DELETE", `/tokens/${encodeURIComponent(token.id)}`);
      await load();
      announce(`${nameOf(token)} can no longer reach your memory.`);
    }
    const dialog = openDialog("box", `Revoke ${nameOf(token)}?`,
      h("p", {}, "Whatever uses this token stops working at once, and needs a new one. Your notes stay as they are."),
      h("div.actions", {},
        action("Revoke", () => revoke().catch(complain), { look: "primary.grave" }),
        action("Keep", () => dialog.close(), { look: "outlined" })));
  }

  load().catch((refusal) => fill(agents, h("p.fault", { role: "alert" }, refusal.message)));
  return { agents, own };
}
