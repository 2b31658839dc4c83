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

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#icon-${name}`);
  return svg;
}

/**
 * A button that sends a turn. A reply can land between the two halves of a double click and
 * put another button under the pointer, so the second half is ignored.
 */
export function action(label, run, { look = "quiet", name, disabled = false } = {}) {
  const onclick = (event) => event.detail > 1 || run();
  return h(`button.${look}`, { type: "button", "aria-label": name, disabled, onclick }, label);
}

const redraws = new WeakMap();

/** Fills `element` with draw(read()), and again at each `refresh` where read() has changed. */
export function live(element, read, draw) {
  let drawn;
  const redraw = () => {
    const state = read();
    const signature = JSON.stringify(state);
    if (signature === drawn) return;
    drawn = signature;
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    fill(element, draw(state));
    if (!focused) return;
    // The keyboard keeps its place: on the same control if it is still there, else on the whole.
    const twin = [...element.querySelectorAll("button:enabled")].find((button) => button.ariaLabel && button.ariaLabel === focused.ariaLabel);
    element.tabIndex = -1;
    (focused.isConnected ? focused : twin ?? element).focus({ preventScroll: true });
  };
  element.dataset.live = "";
  redraws.set(element, redraw);
  redraw();
  return element;
}

export function refresh(root) {
  for (const element of [root, ...root.querySelectorAll("[data-live]")]) redraws.get(element)?.();
}

/** Makes `parent` hold one element for each key, in order. Those that stay keep focus and state. */
export function keyed(parent) {
  let elements = new Map();
  return (keys, build) => {
    const wanted = new Map(keys.map((key) => [key, elements.get(key) ?? build(key)]));
    for (const [key, element] of elements) if (!wanted.has(key)) element.remove();
    let next = parent.firstChild;
    for (const element of wanted.values()) {
      if (element === next) next = next.nextSibling;
      else parent.insertBefore(element, next);
    }
    elements = wanted;
  };
}
