import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open, setHidden, site } from "./browser.js";

const demo = join(site, "demo");

test("the demo plays with sound and keys, rests while hidden, and keeps a save over a reload", async (t) => {
  const { page, address, faults, said, picture } = await open(t, demo);
  const after = async (deed, words) => parseFloat((await Promise.all([said(words), deed()]))[0]);
  const press = (key) => () => page.keyboard.press(key);
  await page.goto(address);
  await after(() => page.click("#start"), "Opening");
  await page.waitForFunction(() => window.peak > 0.01);
  assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 0, y: 0, width: 800, height: 450 });

  await setHidden(page, true);
  const hiddenAt = await after(press("F5"), "saved");
  await page.waitForTimeout(1000);
  assert.equal(await after(press("F5"), "saved"), hiddenAt);
  await setHidden(page, false);

  await after(press("Enter"), "end");
  await page.keyboard.press("Tab");
  const savedAt = await after(press("F5"), "saved");
  assert.ok(savedAt > hiddenAt);
  await picture("demo");

  await page.reload();
  await after(() => page.click("#start"), "Opening");
  assert.equal(await after(press("F9"), "loaded"), savedAt);
  assert.deepEqual(faults, []);
});

test("a finger skips, walks and saves", async (t) => {
  const { page, address, said, picture } = await open(t, demo, { hasTouch: true, isMobile: true });
  const touch = await page.context().newCDPSession(page);
  const saved = async (read) => {
    await Promise.all([said("saved"), page.tap("text=Save")]);
    return JSON.stringify(read(JSON.parse(await page.evaluate(() => localStorage["the-last-lantern"])).snapshot));
  };
  const drag = async (points, read) => {
    const before = await saved(read);
    for (const [index, [x, y]] of points.entries()) {
      await touch.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints: [{ x, y }] });
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.notEqual(await saved(read), before);
  };
  await page.goto(address);
  await Promise.all([said("Opening"), page.tap("#start")]);
  await Promise.all([said("end"), page.tap("text=Skip")]);

  await drag([[400, 200], [450, 200], [500, 200]], (it) => it.parts.orbit);
  const { x, y } = await page.locator("[data-key=KeyW]").boundingBox();
  const place = (it) => it.entities.find((it) => it.node?.name === "Player").components.transform.position;
  await drag([[x + 9, y + 9], [x + 10, y + 9]], place);
  await page.waitForTimeout(2000);
  assert.equal(await saved(place), await saved(place), "the hero stops when the finger lifts");
  await picture("touch");
});

test("a browser with no WebGPU is told so", async (t) => {
  const { page, address } = await open(t, demo);
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.goto(address);
  await page.getByText("This page needs WebGPU").waitFor();
  assert.ok(await page.locator("#start").isHidden());
});
