import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, root, site } from "./browser.js";

const read = (name) => readFileSync(join(root, "engine/src/render", name), "utf8");

// Chromium's compiler is stricter than wgpu's, and the demo's first frames do not use every pass.
test("every shader compiles in the browser", async (t) => {
  const shaders = [...read("shaders.rs").matchAll(/^ +([A-Z]+) = "(.+)";$/gm)];
  assert.ok(shaders.length >= 10);
  const { page, address } = await open(t, join(site, "demo"));
  await page.goto(address);
  const faults = await page.evaluate(async (sources) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const check = async ([name, code]) => {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      return messages.map((it) => `${name}: ${it.message}: ${code.split("\n")[it.lineNum - 1]}`);
    };
    return (await Promise.all(sources.map(check))).flat();
  }, shaders.map(([, name, pieces]) => [name, pieces.split('" "').map((it) => read(`shaders/${it}.wgsl`)).join("")]));
  assert.deepEqual(faults, []);
});
