// Review's filters: by engagement, proposer and source. They are kept in the address.

import { fill, h } from "./dom.js";

const YOURSELF = "/"; // no agent's name has a slash

/** As the review route takes them. */
export function filtersIn({ in: engagement, by, source }) {
  return { engagement, source, ...(by === YOURSELF ? { own: true } : { proposer: by }) };
}

export function facetBar(desk, asked, onchoose) {
  const facets = [
    { field: "in", list: "engagements", label: "Engagement", all: "Anywhere", name: (value) => desk.titleOf(value) },
    { field: "by", list: "proposers", label: "Proposer", all: "Anyone", name: (value) => (value === YOURSELF ? "You" : value) },
    { field: "source", list: "sources", label: "Source", all: "Any source", name: (value) => value },
  ].map((facet) => ({ ...facet, select: h("select", { name: facet.field, "aria-label": facet.label }), drawn: null }));
  const chosen = { in: asked.in, by: asked.by, source: asked.source };

  function onchange({ target }) {
    chosen[target.name] = target.value || undefined;
    onchoose({ ...chosen });
  }

  function draw(answer) {
    for (const facet of facets) {
      const counts = new Map((answer?.[facet.list] ?? []).map(({ value, count }) => [value ?? YOURSELF, count]));
      const value = chosen[facet.field] ?? "";
      if (value && !counts.has(value)) counts.set(value, 0);
      const options = [...counts].map(([key, count]) => [key, `${facet.name(key)} (${count.toLocaleString()})`]);
      // Drawing a list again would close it under someone who is choosing from it.
      if (JSON.stringify(options) === facet.drawn || (facet.drawn && facet.select === document.activeElement)) continue;
      facet.drawn = JSON.stringify(options);
      fill(facet.select, [["", facet.all], ...options].map(([key, label]) => h("option", { value: key }, label)));
      facet.select.value = value;
    }
  }

  // Arrow keys choose each option that they pass, and whoever is pressing them needs the focus to stay.
  let stepping = false;
  const element = h("div.facets", {
    role: "group",
    "aria-label": "Filters",
    onchange,
    onkeydown: ({ key }) => (stepping = key !== "Enter"),
    onpointerdown: () => (stepping = false),
  }, facets.map(({ select }) => select));
  draw(null);
  return { element, draw, isBeingStepped: () => stepping && element.contains(document.activeElement) };
}
