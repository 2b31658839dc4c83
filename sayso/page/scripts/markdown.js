// Draws the little Markdown that a brief is written in: headings, bullets and paragraphs.
// Nothing inline is interpreted, so a note's own links, images and tags stay as text.

import { h } from "./dom.js";

const unescaped = (text) => text.replace(/\\([!-/:-@[-`{-~])/g, "$1");

export function markdown(source) {
  const blocks = [];
  for (const line of source.split("\n").filter((line) => line.trim())) {
    const [, marker, rest] = line.match(/^(#{1,3} |- |)(.*)$/s);
    const text = unescaped(rest);
    if (marker === "- ") {
      if (blocks.at(-1)?.localName !== "ul") blocks.push(h("ul"));
      blocks.at(-1).append(h("li", { dir: "auto" }, text));
    } else {
      // The page has the first two levels of heading already.
      blocks.push(h(marker.startsWith("#") ? `h${marker.length + 1}` : "p", { dir: "auto" }, text));
    }
  }
  return blocks;
}
