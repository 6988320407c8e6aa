// What only the page may do for the game: files in and out, the clipboard, and full screen.

import { notice, withdraw } from "./notices.js";

/** All files are held in memory. */
const LARGEST_FILE_MB = 256;

/** @typedef {(files: NamedBytes[]) => void} Take */

/** @type {(files: FileList | null | undefined, take: Take) => Promise<void>} */
async function read(files, take) {
  withdraw("files");
  const loaded = [];
  for (const file of Array.from(files ?? [])) {
    if (file.size > LARGEST_FILE_MB * 1e6) {
      notice("files", `${file.name} is past a browser's limit of ${LARGEST_FILE_MB} MB. The desktop game takes more.`);
      continue;
    }
    try {
      loaded.push({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
    } catch {
      notice("files", `${file.name} cannot be read. If it is a folder, make a pack of it in the desktop game.`);
    }
  }
  take(loaded);
}

/** @param {Take} take */
export function listenForDrops(take) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    read(event.dataTransfer?.files, take);
  });
}

/** @type {(ending: string, take: Take) => void} */
export function pick(ending, take) {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  // A phone greys out files whose ending it does not know.
  if (!matchMedia("(pointer: coarse)").matches) picker.accept = ending;
  picker.onchange = () => read(picker.files, take);
  picker.click();
}

/** @param {NamedBytes} file */
export function download({ name, bytes }) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A browser refuses if the player's click was long ago, and in a frame that has not been given the right. A click on
 * the notice is a new one, and the older command needs no right.
 * @param {string} text
 */
export async function copy(text) {
  withdraw("copy");
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const fill = (/** @type {ClipboardEvent} */ event) => {
      event.preventDefault();
      event.clipboardData?.setData("text/plain", text);
      withdraw("copy");
    };
    const copyNow = () => {
      document.addEventListener("copy", fill, { once: true });
      document.execCommand("copy");
    };
    notice("copy", "This browser wants one more click before anything goes on the clipboard.", ["Copy", copyNow]);
  }
}

/** @param {boolean} isOn */
export async function setFullScreen(isOn) {
  if (isOn === Boolean(document.fullscreenElement)) return;
  await (isOn ? document.documentElement.requestFullscreen() : document.exitFullscreen());
}
