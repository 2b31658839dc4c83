// What a host page imports: the client, and <sayso-tray>. docs/embedding.md describes both.

import { Sayso } from "./scripts/client.js";
import { Desk } from "./scripts/desk.js";
import { action, fill, h, live, refresh } from "./scripts/dom.js";
import { needsAnswer, questionCard } from "./scripts/question.js";
import { serial } from "./scripts/serial.js";
import { Tab } from "./scripts/tab.js";
import { sentencesOf } from "./scripts/terms.js";
import { setClock } from "./scripts/time.js";
import { tray } from "./scripts/tray.js";

export { Refusal, Sayso } from "./scripts/client.js";

const DRAFTS_SHOWN = 50;
const DECIDED_SHOWN = 5;
const RETRY_MS = 5_000;

class SaysoTray extends HTMLElement {
  static observedAttributes = ["engagement"];
  #body = h("div.embedded");
  #client = null;
  #running = null;

  constructor() {
    super();
    const sheet = (name) => h("link", { rel: "stylesheet", crossorigin: "", href: new URL(`styles/${name}.css`, import.meta.url) });
    this.attachShadow({ mode: "open" }).append(sheet("base"), sheet("cards"), this.#body);
    // A host may have set it before this module loaded.
    if (Object.hasOwn(this, "client")) {
      this.#client = this.client;
      delete this.client;
    }
  }

  get client() {
    return this.#client;
  }

  set client(client) {
    this.#client = client;
    this.#restart();
  }

  connectedCallback() {
    this.#restart();
  }

  disconnectedCallback() {
    this.#restart();
  }

  attributeChangedCallback() {
    this.#restart();
  }

  async #restart() {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    const client = this.#client;
    fill(this.#body);
    if (!this.isConnected || !(client instanceof Sayso)) return;
    let overview;
    try {
      client.operator = null;
      const me = await client.get("/me");
      client.operator = me.operator;
      setClock(me.now);
      overview = await client.get("/overview");
    } catch (refusal) {
      if (signal.aborted) return;
      fill(this.#body, h("p.warning", { role: "alert" }, `The tray cannot be shown: ${refusal.message}`));
      return setTimeout(() => signal.aborted || this.#restart(), RETRY_MS);
    }
    if (signal.aborted) return;
    // Nothing is kept in the host's storage, where erasing could not reach it.
    const desk = new Desk({ client, tab: new Tab({}), overview, root: this.shadowRoot });
    signal.addEventListener("abort", () => desk.close());
    for (const type of ["signed-out", "other-record"]) client.addEventListener(type, () => this.#restart(), { signal });
    desk.on("reply", signal, ({ turn }) => this.dispatchEvent(new CustomEvent("sayso-reply", { detail: turn.reply, bubbles: true })));
    desk.on("change", signal, () => refresh(this.#body));
    desk.current = desk.engagement(this.getAttribute("engagement") ?? "main");
    fill(this.#body, waiting(desk.current));
  }
}

/** An engagement's drafts as they come, the last few that were decided, and what the last action did. */
function waiting(engagement) {
  const { desk, items } = engagement;
  const { signal } = desk;
  let [numbers, hasMore, said] = [[], false, ""];

  const load = serial(async () => {
    // A failure loses the line too, and this runs again as it comes back.
    const page = await items.fetch({ state: "held", limit: DRAFTS_SHOWN }).catch(() => null);
    if (!page) return;
    const decided = numbers.filter((number) => items.get(number).state !== "held");
    const leaving = page.numbers.some((number) => !numbers.includes(number)) ? decided.slice(0, -DECIDED_SHOWN) : [];
    numbers = [...new Set([...numbers, ...page.numbers])].filter((number) => !leaving.includes(number));
    hasMore = page.next !== null;
    desk.changed();
  });
  const say = (message) => {
    said = message;
    desk.changed();
  };
  for (const type of ["reply", "connected"]) desk.on(type, signal, load);
  desk.on("reply", signal, ({ turn }) => desk.tab.sent(turn) && say(needsAnswer(turn.reply) ? "" : sentencesOf(turn.reply)));
  desk.on("notice", signal, ({ message, besides }) => say(besides ? `${said}\n${message}` : message));
  desk.on("refused", signal, ({ message }) => say(`Not sent: ${message}`));
  desk.on("erased", signal, () => say(""));
  engagement.connect();

  function state() {
    const { asking } = engagement;
    const isOnACard = asking && numbers.includes(engagement.subjectOf(asking));
    return { question: asking && !isOnACard && needsAnswer(asking.reply) && asking.seq, undoable: !desk.undoing.isEmpty };
  }
  const status = () => (desk.lost ? "Reconnecting…" : said || (hasMore ? "More drafts wait behind these." : numbers.length ? "" : "Nothing is waiting."));
  return tray(engagement, () => numbers, {
    related: true,
    foot: h("div.tray-foot", {},
      live(h("p.aside", { role: "status", dir: "auto" }), status, (text) => text),
      live(h("div"), state, ({ question, undoable }) => (
        question ? questionCard(engagement, question, { withMessage: true }) : undoable && action("Undo", () => desk.undoing.undoLast())
      ))),
  });
}

customElements.define("sayso-tray", SaysoTray);
