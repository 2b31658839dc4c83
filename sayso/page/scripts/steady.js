// Keeps a click meaning what it was aimed at, while the page changes under a resting pointer.

import { announce } from "./notice.js";

const TARGETS = ".card, .question, .quotation, button";

let pointer = null;
/** What is being drawn may be of someone else's doing: it came after the last thing done here. */
let stirred = false;
let unaimed = null;

addEventListener("pointermove", ({ pointerType, clientX: x, clientY: y }) => {
  if (x !== pointer?.x || y !== pointer?.y) unaimed = null;
  pointer = pointerType === "touch" ? null : { x, y };
});
document.documentElement.addEventListener("pointerleave", () => (pointer = null));
for (const type of ["keydown", "hashchange"]) addEventListener(type, () => (stirred = false), { capture: true });
addEventListener("click", (event) => {
  stirred = false;
  if (!event.detail || !unaimed?.contains(event.target)) return;
  event.stopPropagation();
  unaimed = null;
  announce("That button had just arrived under the pointer, so nothing was done. Click again if you meant it.");
}, { capture: true });

const under = (selector) => pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(selector);
const nameOf = (button) => button?.ariaLabel ?? button?.textContent;

/** Whether the pointer rests on something in `element` that can be acted on. */
export const isAimingInto = (element) => element.contains(under(TARGETS));

/** Something came that this tab did not ask for. */
export function noteArrival() {
  stirred = true;
}

/** Runs `redraw`. After an arrival, what was under the pointer is still there, or cannot be hit by mistake. */
export function steadily(redraw) {
  if (!stirred) return redraw();
  const [anchor, button] = [under(".card, .question"), under("button")];
  const top = anchor?.getBoundingClientRect().top;
  redraw();
  const scroller = anchor?.closest(".scroller:not([data-following])");
  if (scroller) scrollBy(scroller, anchor.getBoundingClientRect().top - top);
  if (nameOf(under("button")) !== nameOf(button)) unaimed = under("button");
}

function scrollBy(scroller, distance) {
  const wanted = scroller.scrollTop + distance;
  // A list shorter than the window has nowhere to scroll until it is given room.
  if (wanted > scroller.scrollHeight - scroller.clientHeight + 1) {
    scroller.firstElementChild.style.minHeight = `${wanted + scroller.clientHeight}px`;
  }
  scroller.scrollTop = wanted;
}
