// Start the page. Each module wires up its own part when it is imported.

import "./answer.js";
import "./keeping.js";
import "./keys.js";
import "./settings.js";
import { ask } from "./api.js";
import { follow } from "./live.js";
import { complain } from "./notices.js";
import { resume, state } from "./review.js";
import { bring, showExamples } from "./sources.js";

try {
  const { games, sheet, window: followed } = await ask("start");
  state.games = games;
  showExamples();
  if (followed) follow(followed);
  else if (!(await resume()) && sheet) bring("the board", (signal) => ask("sheet", { sheet }, signal));
} catch (error) {
  complain(error);
}
