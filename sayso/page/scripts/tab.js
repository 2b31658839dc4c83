// What belongs to this tab and outlasts a reload: its client id, drafts and unanswered turns.

export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    if (value == null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off. Everything still works until the page is reloaded.
  }
}

const keys = () => Object.keys(sessionStorage).filter((key) => !["client", "in-use"].includes(key));

/** What follows `prefix` in each key that starts with it. */
export const keptUnder = (prefix) => keys().filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));

export function dropKept(unwanted = () => true) {
  for (const key of keys()) if (unwanted(key, recall(key))) keep(key, null);
}

// Not randomUUID, which a page served over plain http to another machine does not have.
export function randomId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

// "Duplicate tab" copies the storage while it is marked as in use. The copy needs an id of its
// own, or it could answer the original's questions.
const isCopy = recall("in-use") && !document.wasDiscarded;
export const clientId = (!isCopy && recall("client")) || `tab-${randomId()}`;
keep("client", clientId);
keep("in-use", true);
addEventListener("pageshow", () => keep("in-use", true));
addEventListener("pagehide", () => keep("in-use", null));

export const newTurnId = () => `${clientId}.${randomId()}`;

export function sentFromHere(turn) {
  return turn.actor_kind === "human" && turn.turn_id.startsWith(`${clientId}.`);
}

export function sameTab(one, other) {
  const tab = one.turn_id.match(/^tab-\w+\./)?.[0];
  return Boolean(tab) && other.actor_kind === "human" && other.turn_id.startsWith(tab);
}
