// The bridge's HTTP routes. The sign-in cookie goes with each request, and every tab shares it,
// so each request also names the operator that this tab shows.

const PATIENCE_MS = 20_000;
const LONG_PATIENCE_MS = 300_000;

let operator = null;

export function actAs(name) {
  operator = name;
}

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function address(path, query = {}) {
  const given = Object.entries({ ...query, as: operator }).filter(([, value]) => value != null && value !== "");
  return `/v1${path}?${new URLSearchParams(given)}`;
}

/** Tells the whole page of a refusal that ends what it shows. */
export function heed({ status, code }) {
  if (status === 401 || code === "other_operator") dispatchEvent(new Event("signed-out"));
  if (code === "other_record") dispatchEvent(new Event("other-record"));
}

async function request(path, query, options = {}, patience = PATIENCE_MS) {
  let response;
  try {
    response = await fetch(address(path, query), { ...options, signal: AbortSignal.timeout(patience) });
  } catch {
    throw new Refusal(0, "Sayso cannot be reached.");
  }
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  heed({ status: response.status, code: body?.code });
  throw new Refusal(response.status, body?.message ?? `Sayso answered ${response.status}.`);
}

export const get = (path, query) => request(path, query);

export function send(method, path, body, headers = {}) {
  return request(path, {}, { method, headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) });
}

/** For what may take minutes, such as reading a file. */
export const sendPatiently = (method, path, query, body) => request(path, query, { method, body }, LONG_PATIENCE_MS);

export const engagementPath = (name) => `/engagements/${encodeURIComponent(name)}`;
