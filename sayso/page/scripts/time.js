// Moments, in the reader's own language and time zone, and by the server's clock.

import { h } from "./dom.js";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const DATE = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "long", year: "numeric", timeZone: "UTC" });

export const day = (iso) => DAY.format(new Date(iso));
export const clock = (iso) => h("time", { datetime: iso }, CLOCK.format(new Date(iso)));
export const moment = (iso) => h("time", { datetime: iso }, MOMENT.format(new Date(iso)));
/** A day of the calendar, which is the same in every zone. */
export const date = (iso) => h("time", { datetime: iso }, DATE.format(new Date(iso)));

let serverAhead = 0;

export const now = () => Date.now() + serverAhead;

export function setClock(serverTime) {
  serverAhead = new Date(serverTime) - Date.now();
}
