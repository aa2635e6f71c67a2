// A field for each of the game's own settings.

import { byId, capital, fill, html, setText } from "./dom.js";
import { game, on, set, settings, state } from "./review.js";

let shownFor = null;

const title = (name) => name.replaceAll("_", " ");
const valueOf = ({ name, given }) => (name in settings() ? settings()[name] : given);

function field(setting) {
  const { name, help, form, usual } = setting;
  const input = setting.switch
    ? html("input", { name, type: "checkbox" })
    : html("input", { name, type: "text", placeholder: usual || form, spellcheck: false });
  if (setting.switch) input.checked = Boolean(valueOf(setting));
  else input.value = valueOf(setting) ?? "";
  input.addEventListener("change", () =>
    set(name, setting.switch ? input.checked : input.value.trim() || null),
  );
  return html("label", {}, capital(title(name)), input, html("small", {}, capital(help)));
}

on("board", () => {
  const declared = game().settings;
  byId("settings").hidden = !declared.length;
  const used = declared.filter(valueOf);
  const words = used.map((one) => title(one.name) + (one.switch ? "" : ` ${valueOf(one)}`));
  setText("settings-used", words.join(", "));
  // The fields outlive a new frame of the same board, since the user may be typing in one.
  if (shownFor === state.settings[state.doc.game]) return;
  shownFor = state.settings[state.doc.game];
  fill("fields", declared.map(field));
});
