// What each role may do, so that no button is offered in vain. The server decides: sayso/handlers/authority.py.

export const ROLES = {
  reader: "reads saved notes and drafts, asks questions and makes briefs",
  contributor: "also holds drafts and proposes changes",
  editor: "also saves, changes and retracts notes",
};

const OWNERS_OWN = ["erase", "scope_assertion", "secret_assertion", "revoke_delegation"];
const ON_OWN_DRAFTS = ["change_assertion", "discard_held", "split_assertion", "file_assertion", "expire_assertion"];

export const decides = ({ role }) => role === "owner" || role === "editor";

export function may({ role, desk }, item, verb) {
  if (role === "owner") return true;
  if (role === "reader" || item.kind === "grant" || item.everywhere || OWNERS_OWN.includes(verb)) return false;
  if (role === "editor") return true;
  // A contributor's change to a saved note is held as a proposal.
  if (item.state === "committed") return ["change_assertion", "retract_assertion"].includes(verb);
  return item.author === desk.operator && item.state === "held" && ON_OWN_DRAFTS.includes(verb);
}
