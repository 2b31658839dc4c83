// The one rule for keys, clicks and taps: an action is about what a card showed while it was in view.
//
// A card says here what it has drawn. An action takes the versions and the record's mark from that
// drawing, never from the store, which may be ahead of the screen. They fix the text too.

/** How long new words must have been in view before an action counts as being about them. */
export const MOMENT_MS = 700;
const LINE_PX = 18;

/** By element: { engagement, items, words, readableAt }. */
const drawings = new WeakMap();
const cardsOfWords = new WeakMap();

const watcher = new IntersectionObserver((entries) => {
  for (const { target, intersectionRect, boundingClientRect } of entries) {
    const { engagement, items } = drawings.get(cardsOfWords.get(target));
    const enough = Math.min(LINE_PX, boundingClientRect.height) || Infinity;
    if (!target.isConnected || intersectionRect.height < enough) continue;
    for (const item of items) engagement.items.saw(item, MOMENT_MS);
  }
}, { threshold: [0, 0.02, 0.1, 0.5, 1] });

/** Records that `element` now shows `items`. */
export function drew(element, engagement, items) {
  const before = drawings.get(element);
  const words = element.querySelector(".words") ?? element;
  const wasReworded = (item) => before?.items.some((old) => old.display_number === item.display_number && old.content !== item.content);
  const surprises = items.some((item) => wasReworded(item) && !engagement.items.wroteHere(item));
  drawings.set(element, { engagement, items, words, readableAt: surprises ? performance.now() + MOMENT_MS : before?.readableAt ?? 0 });
  if (before) watcher.unobserve(before.words);
  cardsOfWords.set(words, element);
  watcher.observe(words);
}

/** Whether any of its words is on screen and not covered. */
export function isInView(element) {
  const { left, right, top, bottom } = drawings.get(element).words.getBoundingClientRect();
  const root = element.getRootNode();
  for (let y = Math.max(top, 0) + LINE_PX / 2; y < Math.min(bottom, innerHeight); y += LINE_PX) {
    if ([left + 2, right - 2].some((x) => element.contains(root.elementFromPoint(x, y)))) return true;
  }
  return false;
}

/** Scrolls to it, and gives whether that was needed. If so, it takes no action for a moment. */
export function reveal(element) {
  if (isInView(element)) return false;
  const drawing = drawings.get(element);
  drawing.words.scrollIntoView({ block: "center" });
  drawing.readableAt = performance.now() + MOMENT_MS;
  return true;
}

/** The items that `element` shows. Null, with a notice, if they cannot have been read. */
export function read(element) {
  const { engagement, items, readableAt } = drawings.get(element);
  let objection = performance.now() < readableAt && "had only just appeared";
  if (reveal(element)) objection = "was out of view";
  if (!objection) return items;
  engagement.desk.notify(`That card ${objection}, so nothing was done. Read it, then try again.`);
  return null;
}

/** Sends a command about what `element` shows, or about the one item of it that is `only` named. */
export function act(element, order, only) {
  const items = read(element)?.filter((item) => !only || item.display_number === only);
  return items && drawings.get(element).engagement.order(order, { items });
}
