// Loading with a progress bar, and saying why a page cannot play.

/** @param {string} id @returns {any} */
export const element = (id) => document.getElementById(id);

/** @param {unknown} cause */
function fail(cause) {
  element("message").textContent = cause instanceof Error ? cause.message : String(cause);
  element("curtain").hidden = false;
  element("progress").hidden = element("start").hidden = true;
}

/** @param {string} url */
export async function request(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url} cannot be fetched: the server answered ${response.status}.`);
  return response;
}

/**
 * Fetches files side by side. Their sizes are given, since a server that compresses does not say them.
 * @param {[url: string, bytes: number][]} files
 */
export function download(files) {
  const bar = element("progress");
  Object.assign(bar, { max: files.reduce((sum, [, bytes]) => sum + bytes, 0), value: 0 });
  return Promise.all(files.map(async ([url]) => {
    const counter = new TransformStream({
      transform(chunk, next) {
        bar.value += chunk.length;
        next.enqueue(chunk);
      },
    });
    const counted = new Response((await request(url)).body?.pipeThrough(counter));
    return new Uint8Array(await counted.arrayBuffer());
  }));
}

/**
 * Loads, waits for the click that lets a page make sound, and plays.
 * @param {() => Promise<() => Promise<void>>} load gives the function that plays
 */
export async function launch(load) {
  // A panic in a frame arrives here.
  addEventListener("error", (event) => fail(`Something went wrong: ${event.message}`));
  try {
    if (!(await /** @type {any} */ (navigator).gpu?.requestAdapter())) {
      throw new Error(isSecureContext
        ? "This page needs WebGPU, which this browser lacks or has turned off. Try a current Chrome, Edge, Firefox or Safari."
        : "This page needs WebGPU, which browsers allow only over HTTPS or on localhost.");
    }
    element("message").textContent = "Loading…";
    const play = await load();
    element("message").textContent = "";
    element("progress").hidden = true;
    element("start").hidden = false;
    element("start").focus();
    await new Promise((clicked) => (element("start").onclick = clicked));
    element("curtain").hidden = true;
    await play();
  } catch (cause) {
    fail(cause);
  }
}
