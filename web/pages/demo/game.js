// The demo's page. Its address takes `?chapter=NAME`, `lang=CODE` and `autoplay`.

import init, { play } from "./demo.js";
import { download, launch, request } from "./page.js";

const canvas = document.querySelector("canvas");

// On a touch screen, buttons stand in for the keys.
for (const button of document.querySelectorAll("button")) {
  const code = button.dataset.key;
  if (!code) continue;
  /** @param {string} type @returns {(event: Event) => void} */
  const send = (type) => (event) => {
    // The canvas keeps the focus.
    event.preventDefault();
    canvas?.dispatchEvent(new KeyboardEvent(type, { code, key: code }));
  };
  button.onpointerdown = send("keydown");
  button.onpointerup = button.onpointercancel = send("keyup");
  button.oncontextmenu = (event) => event.preventDefault();
}

launch(async () => {
  const bytes = await (await request("size.json")).json();
  const [module] = await download([["demo_bg.wasm", bytes]]);
  await init({ module_or_path: module });
  const options = new URLSearchParams(location.search);
  const hasMouse = matchMedia("(pointer: fine)").matches;
  return () => play(options.get("chapter"), options.get("lang"), options.has("autoplay"), hasMouse);
});
