// The page's icons, each one path on a grid of 24.

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const RING = circle(12, 12, 8.5);
const SHEET = "M6 3h8l5 5v13H6zM14 3v5h5";

const PATHS = {
  agent: "M4 8h16v12H4zM12 4v4M9 13v2M15 13v2",
  brief: `${SHEET}M9.5 13h6M9.5 17h4`,
  browser: "M3 5h18v14H3zM3 9.5h18",
  calendar: "M4 5.5h16v15H4zM4 10.5h16M8.5 3v4M15.5 3v4",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  committed: `${RING}M8.5 12.2l2.5 2.5 4.5-5`,
  discarded: `${RING}M9.5 9.5l5 5M14.5 9.5l-5 5`,
  down: "M12 5v14M6 13l6 6 6-6",
  erase: "M4 15l10-10 6 6-8 8H8zM9 10l6 6M12 19h8",
  erased: `${RING}M6 18 18 6`,
  globe: `${RING}M3.5 12h17M12 3.5c-5 5-5 12 0 17 5-5 5-12 0-17`,
  held: RING,
  key: `${circle(8, 16, 4)}M11 13l9-9M16 8l3 3`,
  menu: "M4 7h16M4 12h16M4 17h10",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11.5a6.5 6.5 0 0 0 13 0M12 18v3",
  more: [5.5, 12, 18.5].map((x) => circle(x, 12, 0.8)).join(""),
  person: `${circle(12, 8, 3.5)}M5 20c1-7 13-7 14 0`,
  pin: "M8 4h8M9.5 4v6L6 15h12l-3.5-5V4M12 15v6",
  plus: "M12 5v14M5 12h14",
  repeat: "M4 9.5c5-5 11 4 16-1M4 16c5-5 11 4 16-1",
  retracted: `${RING}M8.5 12h7`,
  search: `${circle(11, 11, 6)}M16 16l4 4`,
  send: "M12 19V5M6 11l6-6 6 6",
  settings: `M4 8h8M17 8h3M4 16h3M12 16h8${circle(14.5, 8, 2.5)}${circle(9.5, 16, 2.5)}`,
  source: SHEET,
  swap: "M16 4l4 4-4 4M20 8H6M8 12l-4 4 4 4M4 16h14",
  topic: "M3 6h7l2 2.5h9V19H3z",
  tray: "M3 13 6 5h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2",
  warning: "M12 4 3 20h18zM12 10v4.5M12 17.2v.1",
};

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
