// The controls of a review page. A scene's words only ever go into `textContent`, so they stay text.

import { download, element, launch, request } from "./page.js";
import init, { play } from "./player.js";

/**
 * @typedef {{ id: string, path: string, isDriven: boolean, time: number, duration: number,
 *   state: string, waits: boolean, options: string[] }} Director
 * @typedef {{ isPaused: boolean, directors: Director[], lines: [string | null, string][],
 *   language: string | null, languages: string[], warnings: string[] }} Status
 */

/** What the player is told in its next frame. @type {object[]} */
const commands = [];
/** What each element was last filled from. @type {Map<string, string>} */
const shown = new Map();

/** @param {string} tag @param {string} textContent @param {object} [more] */
const make = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent, ...more });

/**
 * Fills an element anew if its `data` has changed, so that a button lasts from press to release.
 * @template T @param {string} id @param {T[]} data @param {(item: T) => Node | Node[]} build
 */
function fill(id, data, build) {
  const text = JSON.stringify(data);
  if (shown.get(id) !== text) element(id).replaceChildren(...data.flatMap(build));
  shown.set(id, text);
}

/** @param {string} id @param {string[][]} choices values and their labels @param {string} value */
function offer(id, choices, value) {
  fill(id, choices, ([value, label]) => make("option", label, { value }));
  // A status that is older than a command would put the control back.
  if (!commands.length && element(id).value !== value) element(id).value = value;
  element(id).hidden = choices.length < 2;
}

/** @param {Status} status */
function showWords({ lines, directors, language, languages }) {
  element("words").lang = language ?? "";
  fill("lines", lines.filter(([, text]) => text.trim()), ([speaker, text]) => [
    ...(speaker ? [make("p", speaker, { className: "speaker", dir: "auto" })] : []),
    make("p", text, { dir: "auto" }),
  ]);
  const answers = directors.filter((it) => it.waits).flatMap(({ id, options }) => options.length
    ? options.map((text, option) => ({ text, director: id, option }))
    : [{ text: "Go on", director: id, option: 0 }]);
  fill("options", answers, ({ text, director, option }) =>
    make("button", text, { dir: "auto", onclick: () => commands.push({ op: "release", director, option }) }));
  offer("language", [["", "As written"], ...languages.map((it) => [it, it])], language ?? "");
}

/** @param {Status} status */
function showTransport({ directors, isPaused }) {
  const own = directors.filter((it) => !it.isDriven);
  // At first the one with the longest timeline, and a playing one before any other.
  const rank = (/** @type {Director} */ it) => it.duration + (it.state === "paused" ? 0 : 1e9);
  const main = own.find((it) => it.id === element("director").value) ?? own.toSorted((a, b) => rank(b) - rank(a))[0];
  offer("director", own.map((it) => [it.id, it.path]), main?.id ?? "");
  const { id: director = "", time = 0, duration = 0, state = "playing" } = main ?? {};

  const isStill = isPaused || state === "paused" || state === "finished";
  const ops = state === "finished" ? ["restart", "play"] : [isStill ? "play" : "pause"];
  fill("toggle", [isStill ? "Play" : "Pause"], (label) => new Text(label));
  element("toggle").onclick = () => commands.push(...ops.map((op) => ({ op, director })));
  element("time").textContent = `${time.toFixed(2)} / ${duration.toFixed(2)} s`;
  const bar = element("bar");
  bar.max = duration;
  if (!commands.length && !bar.matches(":active")) bar.value = time;
  bar.oninput = () => commands.push({ op: "scrub", director, time: bar.valueAsNumber });
}

/** @param {string} json */
function exchange(json) {
  /** @type {Status} */
  const status = JSON.parse(json);
  for (const warning of status.warnings) {
    element("warnings").hidden = false;
    element("warnings").append(make("pre", warning));
  }
  showWords(status);
  showTransport(status);
  return JSON.stringify(commands.splice(0));
}

element("restart").onclick = () => commands.push({ op: "restart" });
element("language").onchange = () => commands.push({ op: "language", name: element("language").value });
addEventListener("keydown", (event) => {
  if (event.code === "Space" && !(event.target instanceof HTMLButtonElement)) element("toggle").click();
});

launch(async () => {
  const { scene, language, files, playerBytes } = await (await request("review.json")).json();
  document.title = element("title").textContent = scene.split("/").at(-1);
  const paths = Object.keys(files);
  const address = (/** @type {string} */ path) => `files/${path.split("/").map(encodeURIComponent).join("/")}`;
  const [module, ...contents] = await download([
    ["player_bg.wasm", playerBytes],
    ...paths.map((path) => /** @type {[string, number]} */ ([address(path), files[path]])),
  ]);
  await init({ module_or_path: module });
  if (language) commands.push({ op: "language", name: language });
  return () => play(scene, paths, contents, exchange);
});
