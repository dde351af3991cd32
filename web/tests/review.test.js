import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, site, target } from "./browser.js";

const MARKUP = '<img src=x onerror="window.ran = 1"> & </script>';

const FILES = {
  "a #1 & 50%.scene.json": { entities: [
    { name: "<b>Stage", director: { timeline: "talk.timeline.json" }, children: [{ name: "Box", shape: "box" }] }] },
  "talk.strings.json": { languages: { ja: { hello: { text: "こんにちは" } } } },
  "talk.timeline.json": { duration: 9, strings: "talk.strings.json", tracks: [
    { type: "dialogue", lines: [
      { start: 0, end: 2, id: "hello", speaker: "<i>Ann", text: MARKUP }, { start: 3, end: 9, text: "Left, then." }] },
    { type: "dialogue", if: { variable: "way", equals: "right" }, lines: [{ start: 3, end: 9, text: "No, right." }] },
    { type: "flow", items: [
      { t: 1, hold: "ask", variable: "way", options: [{ text: "Left", value: "left" }, { text: MARKUP, value: "right" }] }] }] },
};

test("a review page plays, chooses, scrubs and switches language, and its words stay text", async (t) => {
  const folder = join(target, "tmp/review");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  Object.entries(FILES).forEach(([name, json]) => writeFileSync(join(folder, name), JSON.stringify(json)));
  const player = ["--player", join(site, "player")];
  execFileSync(join(target, "debug/cueline"), ["render", Object.keys(FILES)[0], "--web", "--out", "page", ...player], { cwd: folder });

  const { page, address, faults, picture } = await open(t, join(folder, "page"));
  const shows = (id, words) => page.locator(id).getByText(words).waitFor();
  await page.goto(address);
  await page.click("#start");
  await shows("#options", MARKUP);
  assert.deepEqual(await page.locator("#lines p").allTextContents(), ["<i>Ann", MARKUP]);
  assert.equal(await page.locator("img, b, i").count(), 0);

  await page.selectOption("#language", "ja");
  await shows("#lines", "こんにちは");
  await picture("review");
  await page.locator("#options button").last().click();
  await shows("#lines", "No, right.");

  await page.locator("#bar").fill("0.5");
  await shows("nav", "0.50 / 9.00 s");
  await shows("#lines", "こんにちは");
  await page.click("#restart");
  await page.locator("#options").getByText("Left").click();
  await shows("#lines", "Left, then.");
  assert.equal(await page.locator("#lines p").count(), 1);
  assert.deepEqual(faults, []);
});
