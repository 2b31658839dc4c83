// Keeps a click or tap meaning what it was aimed at, while the page changes under it.

import { MOMENT_MS } from "./sight.js";

const TARGETS = ".card, .question, .quotation, button";

const nameOf = (control) => control?.ariaLabel ?? control?.textContent;

export class Steadiness {
  #root;
  #pointer = null;
  /** What is being drawn may be of someone else's doing: it came after the last thing done here. */
  #stirred = false;
  #unaimed = null;
  /** A finger cannot be seen until it lands, so where each control stood is kept for a moment. */
  #lately = [];

  /** `root` is the document or a shadow root. */
  constructor(root, notify, signal) {
    this.#root = root;
    const on = (type, run) => addEventListener(type, run, { capture: true, signal });
    on("pointermove", ({ pointerType, clientX: x, clientY: y }) => {
      if (x !== this.#pointer?.x || y !== this.#pointer?.y) this.#unaimed = null;
      this.#pointer = pointerType === "touch" ? null : { x, y };
    });
    on("pointerout", ({ relatedTarget }) => relatedTarget || (this.#pointer = null));
    for (const type of ["keydown", "hashchange"]) on(type, () => (this.#stirred = false));
    root.addEventListener("click", (event) => {
      const missed = event.detail > 0 && this.#missed(event);
      [this.#stirred, this.#unaimed, this.#lately] = [false, null, []];
      if (!missed) return;
      event.stopPropagation();
      notify("That button had only just arrived there, so nothing was done. Press it again if you meant it.");
    }, { capture: true, signal });
  }

  /** Whether the pointer rests on something in `element` that can be acted on. */
  isAimingInto(element) {
    return element.contains(this.#under(TARGETS));
  }

  /** Something came that this tab did not ask for. */
  noteArrival() {
    this.#stirred = true;
  }

  /** Runs `redraw`. After an arrival, what was under the pointer is still there, or cannot be hit by mistake. */
  redraw(redraw, unasked = this.#stirred) {
    if (!unasked) return redraw();
    if (navigator.maxTouchPoints) this.#rememberPlaces();
    const [anchor, button] = [this.#under(".card, .question"), this.#under("button")];
    const top = anchor?.getBoundingClientRect().top;
    redraw();
    const scroller = anchor?.closest(".scroller:not([data-following])");
    if (scroller) scrollBy(scroller, anchor.getBoundingClientRect().top - top);
    if (nameOf(this.#under("button")) !== nameOf(button)) this.#unaimed = this.#under("button");
  }

  #under(selector) {
    return this.#pointer && this.#root.elementFromPoint(this.#pointer.x, this.#pointer.y)?.closest(selector);
  }

  #rememberPlaces() {
    const at = performance.now();
    const places = [...this.#root.querySelectorAll(".card button, .question button, .toast, .toast button")]
      .map((control) => ({ at, name: nameOf(control), box: control.getBoundingClientRect() }));
    this.#lately = [...this.#lately.filter((place) => at - place.at < MOMENT_MS), ...places];
  }

  #missed({ target, pointerType, clientX: x, clientY: y }) {
    if (pointerType !== "touch") return Boolean(this.#unaimed?.contains(target));
    const button = target.closest(".card button, .question button");
    const wasThere = ({ at, box }) => performance.now() - at < MOMENT_MS && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    return Boolean(button) && this.#lately.some((place) => wasThere(place) && place.name !== nameOf(button));
  }
}

function scrollBy(scroller, distance) {
  const wanted = scroller.scrollTop + distance;
  // A list shorter than the window has nowhere to scroll until it is given room.
  if (wanted > scroller.scrollHeight - scroller.clientHeight + 1) {
    scroller.firstElementChild.style.minHeight = `${wanted + scroller.clientHeight}px`;
  }
  scroller.scrollTop = wanted;
}
