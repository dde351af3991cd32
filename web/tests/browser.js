// A folder served on loopback, and Chromium looking at it with WebGPU in software.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const site = join(root, "target/site");
export const target = process.env.CARGO_TARGET_DIR ?? join(root, "target");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FLAGS = "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader --use-angle=swiftshader";

// Notes the loudest sample that is given to a running sound device.
function listen() {
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...rest) {
    if (this.context.state === "running") {
      window.peak = Math.max(window.peak ?? 0, ...this.buffer.getChannelData(0));
    }
    return start.apply(this, rest);
  };
}

/** Gives a page, the folder's address, and `said`, which waits for a new line in the console. */
export async function open(test, folder, options = {}) {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname).replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, path)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS.split(" ") });
  test.after(() => browser.close().then(() => server.close()));

  const page = await browser.newPage({ viewport: { width: 800, height: 450 }, ...options });
  page.setDefaultTimeout(60_000);
  await page.addInitScript(listen);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => ["error", "warning"].includes(line.type()) && faults.push(line.text()));
  const said = (words) => page.waitForEvent("console", (it) => it.text().includes(words)).then((it) => it.text());
  const picture = (name) => page.screenshot({ path: join(target, "tmp", `web-${name}.png`) });
  return { page, address: `http://127.0.0.1:${server.address().port}/`, faults, said, picture };
}

/** A headless browser hides no tab, so the page is only told that it is hidden. */
export function setHidden(page, isHidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden ? "hidden" : "visible");
}
