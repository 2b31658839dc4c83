// Where the person is, kept in the address's fragment so that names reach no server log.

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function fragment(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null && value !== ""))}`;
}

export const link = (engagement, rest = {}) => fragment({ engagement, ...rest });
export const reviewLink = (filters = {}) => fragment({ view: "review", ...filters });

/** Changes the address without making a place to come back to. */
export function amend(hash) {
  history.replaceState(history.state, "", hash);
}

/** An item's history is a place of its own, so Back closes it. */
export function showHistory(name, number) {
  history.pushState({ ...history.state, opened: true }, "", fragment({ ...place(), history: number, of: name }));
  dispatchEvent(new Event("hashchange"));
}

export function leaveHistory() {
  const { history: shown, of, ...beneath } = place();
  if (!shown) return;
  if (history.state?.opened) return history.back();
  amend(fragment(beneath));
  dispatchEvent(new Event("hashchange"));
}

const lastPlaceOf = (operator) => `sayso/engagement/${operator}`;

export const lastEngagement = (operator) => localStorage.getItem(lastPlaceOf(operator));

export function rememberEngagement(operator, name) {
  if (name) localStorage.setItem(lastPlaceOf(operator), name);
  else localStorage.removeItem(lastPlaceOf(operator));
}
