import { expect, LOST_GAME, test } from "./support.js";

const UNDO = "Control+z";
const REDO = "Control+Shift+z";

test("a deletion can be undone long after, and only takes one move", async ({ player, page }) => {
  await player.visit();
  await player.open("a.sgf", "(;RU[Renju];B[hh](;W[ii];B[jg];W[aa])(;W[gi]C[Mine];B[ob]))");
  const whole = await player.sgf();
  await player.keys("ArrowRight ArrowRight ArrowDown Delete");
  await player.click("g9 a1");
  await player.use("Rotate");
  await player.sees(".stone", "h8 i9 a15");
  await player.keys(`${UNDO} ${UNDO} ${UNDO} ${UNDO}`);
  await player.sees(".stone", "h8 g9");
  await expect(player.comment).toHaveValue("Mine");
  expect(await player.sgf()).toBe(whole);
  await expect(player.button("Undo")).toBeDisabled();

  await player.keys("ArrowUp End");
  await player.button("Delete").dblclick();
  await player.idle();
  await player.sees(".stone", "h8 i9 j7");
  for (let held = 0; held < 4; held += 1) await page.keyboard.down("Delete");
  await page.keyboard.up("Delete");
  await player.idle();
  await player.sees(".stone", "h8 i9");
  await player.button("Undo").dblclick();
  expect(await player.sgf()).toBe(whole);
  await player.press("Redo");
  await player.sees(".stone", "h8 i9 j7");

  // The click on the move waits behind its deletion.
  await page.evaluate(() => {
    for (const control of ["#delete", "#moves [aria-current]"]) document.querySelector(control).click();
  });
  await player.idle();
  await player.sees(".stone", "h8 i9");
});

test("typing and erasing a comment are separate steps, and a long one gets room", async ({ player, page }) => {
  const comment = player.comment;
  await page.setViewportSize({ width: 1440, height: 900 });
  await player.visit("moves=h8");
  await comment.pressSequentially("Good");
  await player.keys(`Control+a Backspace ${UNDO}`);
  await expect(comment).toHaveValue("Good");
  await player.keys(UNDO);
  await expect(comment).toHaveValue("");
  await player.keys(REDO);
  await expect(comment).toHaveValue("Good");

  const hiddenPixels = () => comment.evaluate((box) => box.scrollHeight - box.clientHeight);
  await comment.fill("A line\n".repeat(12));
  await player.press("Back");
  await player.press("Forward");
  await expect(comment).toHaveValue(/A line/);
  expect(await hiddenPixels()).toBe(0);
  await comment.fill("A line\n".repeat(200));
  expect(await hiddenPixels()).toBeGreaterThan(0);
  await expect(player.button("More")).toBeInViewport();
});

test("a set-up is undone stone by stone, back to the game that it left", async ({ player, page }) => {
  await player.visit("moves=h8i9");
  await player.use("Set up");
  await player.click("a1 b2");
  await player.press("Done");
  await expect(page).toHaveTitle(/^Position/);
  await player.keys(`${UNDO} ${UNDO}`);
  await player.sees(".stone", "h8 i9 a1");
  await player.keys(`${UNDO} ${UNDO}`);
  await expect(page.locator("#moves")).toHaveText(/h8.*i9/);
  await player.keys(`${REDO} ${REDO} ${REDO} ${REDO}`);
  await expect(page).toHaveTitle(/^Position/);
  await player.reload();
  await player.sees(".stone.black", "h8 a1 b2");
  await player.press("Open");
  await page.getByRole("button", { name: /^Study .* 2 moves/ }).click();
  await player.sees(".stone", "h8 i9");
  await expect(page.locator("#setup-panel")).toBeHidden();
});

test("Left steps back after a choice of rule, and Undo brings back the review", async ({ player, page }) => {
  const rule = page.locator("#rule");
  await player.visit(`rule=standard&${LOST_GAME}`);
  await player.review();
  await player.keys("End");
  await rule.focus();
  await rule.selectOption("renju");
  await expect(page.locator("#remarks li")).toHaveCount(0);
  await player.keys("ArrowLeft ArrowUp");
  await expect(player.marks(".stone")).toHaveCount(9);
  await rule.focus();
  await player.keys("ArrowLeft");
  await expect(player.marks(".stone")).toHaveCount(8);
  await expect(rule).toHaveValue("renju");
  await player.keys(UNDO);
  await expect(rule).toHaveValue("standard");
  await expect(page.locator("#remarks")).toContainText("Losing move");
});

test("random edits, undone and redone, give the same SGF at every step", async ({ player, page }) => {
  await player.visit();
  await player.open("a.sgf", "(;RU[0]PB[A]RE[W+R];B[hh];W[cc]LB[aa:x];B[ih];W[cd];B[ao];W[ce];B[oo];W[cf];B[cg])");
  await player.review();
  await player.press("Analyse");

  // Painting the board would take most of the time.
  await page.locator("#board").evaluate((board) => board.setAttribute("hidden", ""));
  // In the page, through its controls: a round trip for each of these would take a minute.
  const { made, undone, redone, labels } = await page.evaluate(async (seed) => {
    const [state, { exchange }, { toFile }, { mode }] = await Promise.all(
      ["study", "engine", "file-record", "modes/tabs"].map((name) => import(`./js/${name}.js`)),
    );
    const pick = (items) => {
      seed = (seed * 48271) % 2147483647;
      return items[seed % items.length];
    };
    const byId = (id) => document.getElementById(id);
    const click = (id) => byId(id).hidden || byId(id).click();
    const enter = (id, value, type) => {
      byId(id).value = value;
      byId(id).dispatchEvent(new Event(type));
    };
    const place = () => state.act(() => mode().choose(pick([..."fghij"]) + pick([6, 7, 8, 9, 10])));
    const sgf = async () => {
      await state.act(() => {});
      const record = toFile(state.study.tree, { withReview: false, withTries: true });
      const text = new TextDecoder().decode((await exchange({ do: "write", record, format: "sgf" })).file);
      return text + JSON.stringify(state.study.draft);
    };
    const edits = [
      ...[place, place, place, () => click("pass")],
      ...["delete", "promote", "keep", "rotate", "mirror"].map((id) => () => click(id)),
      () => enter("comment", pick(["", "a", "b]"]), "input"),
      () =>
        enter("rule", pick(["freestyle", "standard", "renju"].filter((rule) => rule !== byId("rule").value)), "change"),
    ];
    const shuffled = Array(5)
      .fill(edits)
      .flat()
      .reduce((list, edit, at) => list.toSpliced(pick([at, ...list.keys()]), 0, edit), []);
    const script = shuffled.map((edit) => () => {
      pick([...document.querySelectorAll("#moves .move")]).click();
      return state.act(() => {}).then(edit);
    });
    script.unshift(() => byId("review-keep").click());
    script.splice(
      45,
      0,
      () => click("set-up"),
      place,
      place,
      () => click("setup-done"),
    );

    const made = [await sgf()];
    for (const step of script) {
      await step();
      const text = await sgf();
      made[state.study.history.done.length] = text;
    }
    const labels = state.study.history.done.map(({ label }) => label);
    const travel = async (id) => {
      const texts = [await sgf()];
      while (byId(id).ariaDisabled === "false") {
        click(id);
        texts.push(await sgf());
      }
      return texts;
    };
    return { made, undone: await travel("undo"), redone: await travel("redo"), labels };
  }, 27);

  for (const kind of ["review", "deleting", "promotion", "rotation", "mirroring", "comment", "rule", "the set-up"]) {
    expect(labels.join()).toContain(kind);
  }
  expect(new Set(made).size).toBeGreaterThan(30);
  expect(undone).toEqual(made.toReversed());
  expect(redone).toEqual(made);
});
