// The bridge's HTTP routes. The sign-in cookie goes with each request.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, options) {
  let response;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(20_000) });
  } catch {
    throw new Refusal(0, "Sayso cannot be reached.");
  }
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  throw new Refusal(response.status, body?.message ?? `Sayso answered ${response.status}.`);
}

export async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  try {
    return await request(`/v1${path}?${new URLSearchParams(given)}`);
  } catch (refusal) {
    if (refusal.status === 401) dispatchEvent(new Event("signed-out"));
    throw refusal;
  }
}

export function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(`/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
}

export const engagementPath = (name) => `/engagements/${encodeURIComponent(name)}`;

/** One page of an engagement's history, assertions, grants or briefs. */
export async function list(name, part, query) {
  try {
    return await get(`${engagementPath(name)}/${part}`, query);
  } catch (refusal) {
    // An engagement does not exist until its first turn.
    if (refusal.status === 404) return { [part]: [], next: null };
    throw refusal;
  }
}
