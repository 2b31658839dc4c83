// The box that a turn is written in, with its shortcuts. A draft outlasts a reload.

import { dictation } from "./dictation.js";
import { action, h, live } from "./dom.js";
import { icon } from "./icons.js";
import { submitOnEnter } from "./editor.js";

const SHOW_HELD = "What's held for me?";

export function composer(engagement, { signal, onSend, news }) {
  const { tab } = engagement.desk;
  const draftKey = `draft/${engagement.name}`;
  const field = h("textarea", {
    "aria-label": "Message",
    placeholder: engagement.role === "reader" ? "Ask…" : "Hold a note, or ask…",
    rows: 1,
    dir: "auto",
    enterkeyhint: "send",
    onkeydown: submitOnEnter,
    oninput() {
      microphone?.cancel(); // or the next words heard would overwrite what was just typed
      write(field.value);
    },
  });

  function write(text) {
    if (field.value !== text) field.value = text;
    tab.keep(draftKey, text || null);
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight}px`;
  }

  function send(text) {
    engagement.say(text);
    onSend();
  }

  const microphone = dictation({ read: () => field.value, write, done: () => field.focus(), signal });
  const onsubmit = (event) => {
    event.preventDefault();
    microphone?.cancel();
    if (field.value.trim()) send(field.value.trim());
    write("");
  };

  const heldCount = live(h("span"), () => engagement.latestReply?.held_total ?? 0, (count) => (
    count > 0 && h("span.count", {}, count.toLocaleString())
  ));
  const element = h("div.column", {},
    h("p.chips", {},
      news,
      action([icon("tray"), SHOW_HELD, heldCount], () => send(SHOW_HELD), { look: "chip" }),
      action("Where were we?", () => send("Where were we?"), { look: "chip" })),
    h("form.composer", { onsubmit }, field, microphone?.button,
      h("button.round.primary", { "aria-label": "Send" }, icon("send"))));

  engagement.desk.on("erased", signal, () => write(tab.recall(draftKey) ?? ""));
  field.value = tab.recall(draftKey) ?? "";
  requestAnimationFrame(() => {
    write(field.value);
    // On a phone, focus would cover half of the conversation with a keyboard.
    if (matchMedia("(pointer: fine)").matches && !document.querySelector("dialog")) field.focus();
  });
  return {
    element,
    put(text) {
      write(field.value.trim() ? `${field.value}\n${text}` : text);
      field.focus();
    },
  };
}
