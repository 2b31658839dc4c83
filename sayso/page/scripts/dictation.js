// Speaking a note, where the browser can recognise speech. It fills the box and never sends.

import { openDialog } from "./dialog.js";
import { action, h } from "./dom.js";
import { icon } from "./icons.js";
import { announce } from "./notice.js";

const AGREED = "sayso/dictation";
const FAULTS = {
  "not-allowed": "The browser did not allow the microphone.",
  "audio-capture": "No microphone was found.",
  "no-speech": "Nothing was heard.",
  network: "The browser could not reach its speech service.",
};

export function dictation({ read, write, done, signal }) {
  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  if (!Recognition) return null;
  let listening = null;

  function listen() {
    const typed = read().trimEnd();
    listening = Object.assign(new Recognition(), { lang: navigator.language, interimResults: true });
    listening.onresult = ({ results }) => {
      const heard = Array.from(results, (result) => result[0].transcript).join("").trim();
      write(typed ? `${typed} ${heard}` : heard);
    };
    listening.onerror = ({ error }) => announce(FAULTS[error] ?? `Speech recognition failed (${error}).`);
    listening.onend = () => {
      cancel();
      done();
    };
    listening.start();
    button.ariaPressed = "true";
  }

  function askFirst() {
    function agree() {
      localStorage.setItem(AGREED, "yes");
      dialog.close();
      listen();
    }
    const dialog = openDialog("box", "Before you speak",
      h("p", {}, "Your browser turns speech into text, not Sayso. It may send what you say to its maker: Chrome sends it to Google, Edge to Microsoft and Safari to Apple. Erasing a note cannot reach their copy."),
      h("div.actions", {}, action("Use the microphone", agree, { look: "primary" }), action("Not now", () => dialog.close(), { look: "outlined" })));
  }

  function cancel() {
    if (!listening) return;
    listening.onresult = listening.onerror = listening.onend = null;
    listening.abort();
    listening = null;
    button.ariaPressed = "false";
  }

  const button = h("button.round.microphone", {
    type: "button",
    "aria-label": "Speak a note",
    "aria-pressed": "false",
    title: "Speak a note. Your browser may send the sound to its maker.",
    onclick: () => (listening ? listening.stop() : AGREED in localStorage ? listen() : askFirst()),
  }, icon("microphone"));
  signal.addEventListener("abort", cancel);
  return { button, cancel };
}
