// Moments, in the reader's own language and time zone.

import { h } from "./dom.js";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const day = (iso) => DAY.format(new Date(iso));
export const clock = (iso) => h("time", { datetime: iso }, CLOCK.format(new Date(iso)));
export const moment = (iso) => h("time", { datetime: iso }, MOMENT.format(new Date(iso)));
