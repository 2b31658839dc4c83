// Choosing a topic, and renaming one.

import { randomId } from "./client.js";
import { action, fill, h, keepingFocus } from "./dom.js";
import { inlineForm } from "./editor.js";
import { decides } from "./roles.js";

/** A field that suggests the engagement's topics. Left empty, it means none. */
export function topicField(engagement, { topic }, label = "Topic") {
  const known = h("datalist", { id: `topics-${randomId()}` });
  const field = h("input.field", { "aria-label": label, placeholder: label, value: topic, list: known.id, maxlength: 100, autocomplete: "off", dir: "auto" });
  field.addEventListener("focus", async () => {
    field.after(known);
    // The field works without suggestions.
    const { topics } = await engagement.list("topics").catch(() => ({ topics: [] }));
    fill(known, topics.map(({ name }) => h("option", { value: name })));
  });
  return field;
}

/** The heading over a topic's notes, which can rename it. */
export function topicHeading(engagement, topic) {
  const element = h("div.topic");
  const show = (content) => keepingFocus(element, () => fill(element, content));
  const heading = () => show([h("h3", { dir: "auto" }, topic || "No topic"), Boolean(topic) && decides(engagement) && action("Rename", rename, { name: `Rename ${topic}` })]);

  function rename() {
    const field = h("input.field", { "aria-label": `New name for ${topic}`, value: topic, maxlength: 100, required: true, dir: "auto" });
    const submit = (text) => {
      if (text !== topic) engagement.order({ verb: "rename_topic", topic, text });
      heading();
    };
    show(inlineForm(field, "Rename", { submit, cancel: heading }));
    field.select();
    field.focus();
  }

  heading();
  return element;
}
