// Puts the parts of the page together, and opens the first study.

import { followAddress, initAddress } from "./address.js";
import { initAutosave } from "./autosave.js";
import { Collection } from "./collections.js";
import { initComment } from "./comment.js";
import { initOpening, show } from "./dialogs/opening.js";
import { initSaving } from "./dialogs/saving.js";
import { initStarting, openEmptyBoard } from "./dialogs/starting.js";
import { initStudyList } from "./dialogs/study-list.js";
import { dialog, onClick, setText } from "./dom.js";
import { initEditing } from "./editing.js";
import { call, connect } from "./engine.js";
import { initFocus } from "./focus.js";
import { initHistory } from "./history.js";
import { complain } from "./messages.js";
import { analysis, initAnalysis } from "./modes/analysis.js";
import { exploring, initExplore, showGames, useGames } from "./modes/explore.js";
import { initMoveFilter } from "./modes/move-filter.js";
import { initPlay, playing } from "./modes/play.js";
import { initPuzzle, puzzling, usePuzzles } from "./modes/puzzle.js";
import { initReview, reviewing } from "./modes/review.js";
import { initSetup, settingUp } from "./modes/setup.js";
import { initSolve, solving } from "./modes/solve.js";
import { initTabs, switchTo } from "./modes/tabs.js";
import { initMoveList } from "./move-list.js";
import { initNavigation } from "./navigation.js";
import { initRepeats } from "./repeats.js";
import { initSettings } from "./settings.js";
import { entries, isKept, openStorage } from "./storage.js";
import { initStudies, resume } from "./studies.js";
import { act, study } from "./study.js";
import { initView } from "./view.js";

/** @import {Contents} from "./collections.js" */
/** @import {About, Backend, Opened} from "./types.js" */

/** @param {About} about */
function init(about) {
  initStarting(about);
  initSettings();
  // The order is that in which they hear of a change: a mode needs the line, and the board needs the mode.
  initNavigation();
  initTabs({
    analysis,
    solve: solving,
    review: reviewing,
    explore: exploring,
    puzzle: puzzling,
    play: playing,
    setup: settingUp,
  });
  initView();
  initMoveList();
  initEditing();
  initComment();
  initHistory();
  initAnalysis();
  initMoveFilter();
  initSolve();
  initReview();
  initExplore();
  initPuzzle();
  initPlay();
  initSetup();
  initOpening();
  initSaving();
  initStudyList();
  initStudies();
  initAutosave();
  initFocus();
  initRepeats();
  initAddress();
  onClick("settings", () => dialog("settings-dialog").showModal());
  setText("version", about.version);
}

/** The first of: the address, the command line's input, the latest study, an empty board. */
async function openFirstStudy() {
  /** @type {Contents | null} */
  const given = await call({ do: "given" });
  if (given && !given.has_puzzles) useGames(new Collection(given));
  const isNamed = await followAddress();
  if (given?.has_puzzles) {
    if (!isNamed) await openEmptyBoard(given.rule, given.sizes[0]);
    await usePuzzles(new Collection(given)).catch(complain);
  }
  if (isNamed) return;
  if (given) return given.has_puzzles ? switchTo("puzzle") : showGames();
  /** @type {(Opened & {id: string, name: string}) | null} */
  const input = await call({ do: "input" });
  const stored = await entries().catch(() => []);
  const known = input ? stored.find(({ id }) => id === input.id) : stored.find(isKept);
  if (known) await resume(known.id).catch(complain);
  else if (input) await show(input, input.name, input.id);
  if (!study) await openEmptyBoard("freestyle", "15");
}

/** @param {Backend} backend */
export function start(backend) {
  connect(backend);
  return act(async () => {
    // Without storage the page still works, and says so at the first change.
    const [about] = await Promise.all([call({ do: "about" }), openStorage().catch(() => {})]);
    init(about);
    await openFirstStudy();
    document.body.removeAttribute("aria-busy");
  });
}
