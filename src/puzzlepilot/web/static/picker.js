// The choices for one cell.

import { button, byId, capital, fill, html, placeNear } from "./dom.js";
import { correct, key, state } from "./review.js";

/** Milliseconds after which a typed letter starts a new word. */
const TYPING = 900;
const picker = byId("picker");
let typed = { text: "", when: 0 };

export function pick({ at, label }, near) {
  const { choices } = state.board;
  const held = label ? label.split(" ") : [];
  const groups = choices.map(([name, words], index) => {
    const options = words.map((word) => {
      const choose = () => {
        picker.close();
        const parts = choices.map(([, [first]], n) => (n === index ? word : (held[n] ?? first)));
        correct(at, parts.join(" "));
      };
      return button({ "aria-pressed": word === held[index] }, choose, word);
    });
    const title = html("small", {}, capital(name));
    return html("div", { class: "row", role: "group", "aria-label": name }, title, ...options);
  });
  byId("picker-title").textContent = `What is at ${key(at)}?`;
  fill("choices", groups);
  typed = { text: "", when: 0 };
  picker.showModal();
  placeNear(picker, near);
  picker.querySelector('[aria-pressed="true"]')?.focus();
}

// Typing goes to the shortest word that starts so.
picker.addEventListener("keydown", ({ key: letter, timeStamp, ctrlKey, metaKey }) => {
  if (letter.length > 1 || letter === " " || ctrlKey || metaKey) return;
  const words = [...picker.querySelectorAll("button")];
  words.sort((a, b) => a.textContent.length - b.textContent.length);
  const earlier = timeStamp - typed.when < TYPING ? typed.text : "";
  for (const text of [earlier + letter.toLowerCase(), letter.toLowerCase()]) {
    const found = words.find((word) => word.textContent.toLowerCase().startsWith(text));
    if (!found) continue;
    typed = { text, when: timeStamp };
    return found.focus();
  }
});
