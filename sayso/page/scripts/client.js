// A client of Sayso's HTTP routes, for the page and for host pages. docs/embedding.md describes it.

const PATIENCE_MS = 20_000;
const RESEND_MS = 1_000;

export class Refusal extends Error {
  /** `status` is 0 if Sayso could not be reached. */
  constructor({ status, message, code }) {
    super(message);
    Object.assign(this, { status, code });
  }
}

// Not randomUUID, which a page served over plain http to another machine does not have.
export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export const engagementPath = (name) => `/engagements/${encodeURIComponent(name)}`;

export function timeZone() {
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return zone === "Etc/Unknown" ? undefined : zone;
}

/** Fires "signed-out" and "other-record" when a refusal means that all that was read is out of date. */
export class Sayso extends EventTarget {
  /** Once set, requests are refused if the token or cookie is anyone else's. */
  operator = null;
  #id = `js-${randomId()}`;
  #fetchToken;
  #token = null;

  /** `token` is an async function, called again when its token expires. Without one the cookie is used. */
  constructor({ url = new URL(import.meta.url).origin, token } = {}) {
    super();
    this.url = url.replace(/\/$/, "");
    this.#fetchToken = token;
  }

  /** Sends a turn and gives its reply. */
  async say(engagement, text, fields = {}) {
    const turn = { turn_id: randomId(), client_id: this.#id, time_zone: timeZone(), text, ...fields };
    for (;;) {
      const answer = await this.send("POST", `${engagementPath(engagement)}/turns`, turn);
      if (answer.type === "reply") return answer;
      await new Promise((resume) => setTimeout(resume, RESEND_MS));
    }
  }

  command(engagement, command, fields = {}) {
    return this.say(engagement, JSON.stringify(command), { ...fields, form: "command" });
  }

  search(engagement, q) {
    return this.get(`${engagementPath(engagement)}/search`, { q });
  }

  get(path, query) {
    return this.request(path, { query });
  }

  send(method, path, body, headers = {}) {
    return this.request(path, { method, headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) });
  }

  address(path, query = {}) {
    const given = Object.entries({ ...query, as: this.operator }).filter(([, value]) => value != null);
    return `${this.url}/v1${path}?${new URLSearchParams(given)}`;
  }

  async socket(path, query) {
    const token = await this.#currentToken();
    return new WebSocket(this.address(path, query).replace(/^http/, "ws"), token ? ["sayso", token] : []);
  }

  async request(path, options) {
    let response = await this.#fetch(path, options);
    if (response.status === 401 && this.#fetchToken) {
      this.#token = null;
      response = await this.#fetch(path, options);
    }
    const body = await response.json().catch(() => null);
    if (response.ok) return body;
    const refusal = new Refusal({ message: `Sayso answered ${response.status}.`, ...body, status: response.status });
    this.heed(refusal);
    throw refusal;
  }

  heed({ status, code }) {
    if (status === 401 || code === "other_operator") this.dispatchEvent(new Event("signed-out"));
    if (code === "other_record") this.dispatchEvent(new Event("other-record"));
  }

  async #currentToken() {
    try {
      return await (this.#token ??= this.#fetchToken?.());
    } catch (error) {
      this.#token = null;
      throw error;
    }
  }

  async #fetch(path, { query, patience = PATIENCE_MS, headers, ...options }) {
    const token = await this.#currentToken();
    const signed = { ...(token && { Authorization: `Bearer ${token}` }), ...headers };
    try {
      return await fetch(this.address(path, query), { ...options, headers: signed, signal: AbortSignal.timeout(patience) });
    } catch {
      throw new Refusal({ status: 0, message: "Sayso cannot be reached." });
    }
  }
}
