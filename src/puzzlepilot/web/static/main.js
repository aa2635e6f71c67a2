// Start the page. Each module wires up its own part when it is imported.

import "./answer.js";
import "./corrections.js";
import "./keys.js";
import "./settings.js";
import { ask } from "./api.js";
import { follow } from "./live.js";
import { showError } from "./notices.js";
import { resume, state } from "./review.js";
import { load, showExamples } from "./sources.js";

try {
  const { games, document: doc, window: followed } = await ask("start");
  state.games = games;
  showExamples();
  if (followed) follow(followed);
  else if (!(await resume()) && doc) load("the board", (signal) => ask("document", { document: doc }, signal));
} catch (error) {
  showError(error);
}
