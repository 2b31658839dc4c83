// Who shares an engagement: its members, inviting another, and leaving.

import { engagementPath } from "./client.js";
import { confirm, openDialog } from "./dialog.js";
import { action, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { announce, complain } from "./notice.js";
import { follow, panel } from "./panel.js";
import { ROLES } from "./roles.js";
import { counted } from "./terms.js";
import { moment } from "./time.js";

const roleChoice = (label, chosen, onchange) => h("select", { "aria-label": label, onchange },
  Object.keys(ROLES).map((role) => h("option", { selected: role === chosen }, role)));

export function membersView(context) {
  const { desk, engagement } = context;
  const path = engagementPath(engagement.name);
  const owns = engagement.role === "owner";
  let state = null;

  async function load() {
    state = desk.summaryOf(engagement.name) ? await engagement.get("members") : null;
    desk.changed();
  }

  /** Gives the answer, or nothing if it was refused. */
  const send = (method, part, body) => desk.client.send(method, `${path}/${part}`, body).catch(complain).finally(reload);

  function row({ operator, role, joined_at }) {
    const part = `members/${encodeURIComponent(operator)}`;
    const isMe = operator === desk.operator;
    const remove = () => confirm(isMe ? `Leave ${engagement.title}?` : `Remove ${operator}?`, isMe ? "Leave" : "Remove", () => send("DELETE", part),
      isMe ? "You and your assistants lose it at once. What you wrote stays." : "They and their assistants lose it at once. What they wrote stays.");
    return h("li", {}, icon("person"),
      h("div", {}, h("b", { dir: "auto" }, operator), isMe && " (you)", h("p.aside", {}, role, joined_at && [" · Joined ", moment(joined_at)])),
      owns && !isMe && roleChoice(`Role of ${operator}`, role, ({ target }) => send("PATCH", part, { role: target.value })),
      owns !== isMe && action(isMe ? "Leave" : "Remove", remove, { look: "outlined", name: isMe ? null : `Remove ${operator}` }));
  }

  const role = roleChoice("Role", "contributor");

  async function invite() {
    if (!desk.summaryOf(engagement.name)) await desk.client.send("PUT", path);
    const made = await send("POST", "invites", { role: role.value });
    if (!made) return;
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(new URL(made.url).hostname);
    openDialog("box", `An invitation for one ${role.value}`,
      h("p", {}, "Send this link to them alone: whoever opens it first joins. It works until ", moment(made.expires_at), "."),
      h("code.command", {}, made.url),
      isLocal && h("p.warning", {}, icon("warning"), "This address works only on this computer. For others, serve Sayso under SAYSO_PUBLIC_URL."));
  }

  const withdraw = () => send("DELETE", "invites").then((answer) => answer === null && announce("The open invitations no longer work."));
  const inviting = owns && h("section.setting", { "aria-label": "Invite" },
    h("h3", {}, "Invite someone"),
    live(h("p"), () => (desk.summaryOf(engagement.name) ? state?.exposes ?? null : {}), (exposes) => exposes && exposure(exposes)),
    h("ul.aside", {}, Object.entries(ROLES).map(([name, rights]) => h("li", {}, h("b", {}, name), `: ${rights}`))),
    h("div.controls", {}, role, action("Make an invitation", () => invite().catch(complain), { look: "primary" }),
      live(h("span"), () => state?.invitations ?? 0, (open) => open > 0 && action(`Withdraw ${counted(open, "invitation")}`, withdraw))));

  const reload = follow(context, (reply) => reply.seated || reply.written.length > 0 || reply.imported, load);
  const members = () => state?.members ?? [{ operator: desk.operator, role: "owner" }];
  return panel("Members", "They share the notes and the tray. Each person's messages stay their own.", null,
    live(h("ul.tokens"), members, (all) => all.map(row)), inviting);
}

function exposure({ saved = 0, held = 0, retracted = 0, secret = 0, about_me = 0 }) {
  const delicate = [secret > 0 && `${secret.toLocaleString()} with a credential`, about_me > 0 && `${about_me.toLocaleString()} about you`].filter(Boolean);
  return [
    `They will read ${counted(saved, "saved note")}, ${counted(held, "draft")} and ${counted(retracted, "retracted note")}, with all earlier versions, and whatever is added later. `,
    delicate.length > 0 && h("b.fault", {}, `That includes ${delicate.join(" and ")}. `),
    "They will not see your messages, your other engagements, or drafts discarded before they join.",
  ];
}
