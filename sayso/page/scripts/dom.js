// Builds elements. A string only ever becomes a text node, so nobody's words can become markup.

/** h("button.primary", { onclick }, "Save"). Null and false attributes and children are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) content.append(child);
  element.replaceChildren(content);
  return element;
}

export const byId = (id) => document.getElementById(id);

/**
 * A button that sends a turn. A reply can land between the two halves of a double click and
 * put another button under the pointer, so the second half is ignored. `key` presses it in Review.
 */
export function action(label, run, { look = "quiet", name, key, disabled = false } = {}) {
  const onclick = (event) => event.detail > 1 || run();
  return h(`button.${look}`, { type: "button", "aria-label": name, "data-key": key, disabled, onclick }, label);
}

/** Presses the button in `element` that has this key, so a key can do only what a click could. Gives whether there is one. */
export function pressKey(element, key) {
  const button = [...element.querySelectorAll("[data-key]:enabled")].find((one) => one.dataset.key === key.toLowerCase());
  button?.click();
  return Boolean(button);
}

const redraws = new WeakMap();

/** Fills `element` with draw(read()), and again at each `refresh` where read() has changed. `drawn` follows each. */
export function live(element, read, draw, drawn) {
  let last;
  const redraw = () => {
    const state = read();
    const signature = JSON.stringify(state);
    if (signature === last) return;
    last = signature;
    keepingFocus(element, () => fill(element, draw(state)));
    drawn?.(state);
  };
  element.dataset.live = "";
  redraws.set(element, redraw);
  redraw();
  return element;
}

/** If `change` removes the focused control, focus goes to its twin, or else to what stood around it. */
export function keepingFocus(element, change) {
  const focused = element.getRootNode().activeElement;
  if (!element.contains(focused)) return change();
  const around = [];
  for (let parent = focused.parentElement; parent; parent = parent.parentElement) around.push(parent);
  change();
  const twin = [...element.querySelectorAll("button:enabled")].find((button) => button.ariaLabel && button.ariaLabel === focused.ariaLabel);
  const heir = [focused, twin, ...around].find((one) => one?.checkVisibility());
  if (heir && around.includes(heir) && !heir.hasAttribute("tabindex")) heir.tabIndex = -1;
  heir?.focus({ preventScroll: true });
}

export function refresh(root) {
  for (const element of [root, ...root.querySelectorAll("[data-live]")]) redraws.get(element)?.();
}

/** Makes `parent` hold one element for each key, in order. Those that stay keep focus and state. */
export function keyed(parent) {
  let elements = new Map();
  return (keys, build) => {
    const wanted = new Map(keys.map((key) => [key, elements.get(key) ?? build(key)]));
    for (const [key, element] of elements) if (!wanted.has(key)) keepingFocus(element, () => element.remove());
    let next = parent.firstChild;
    for (const element of wanted.values()) {
      if (element === next) next = next.nextSibling;
      else parent.insertBefore(element, next);
    }
    elements = wanted;
  };
}
