// The page. The game itself runs in a worker, so that nothing it does can hold the page up.

import { copy, download, listenForDrops, pick, setFullScreen } from "./exchange.js";
import { listenToKeys } from "./keys.js";
import { cover, notice, uncover, withdraw } from "./notices.js";
import { listenToPointers } from "./pointers.js";
import { openSpeaker } from "./speaker.js";

const FAILURES = {
  loading: "The game could not be loaded. It needs a browser of 2023 or later, and a connection that holds.",
  drawing:
    "The game needs WebGL 2, which this browser lacks or has switched off. Try hardware acceleration, or another browser.",
  playing: "The game has stopped. Your saves are safe, and a battle that was under way is under Continue.",
};
const TROUBLES = {
  full: "This browser's storage is full, so your latest changes are only in this tab. Delete some replays, and they will be kept.",
  forbidden:
    "This browser forbids the page to store anything, so what you play here lasts only until the tab is closed.",
  taken:
    "Redoubt is open in another tab, which has your saves. What you play in this one lasts only until it is closed.",
};

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
/** With `?probe`, what each frame shows is put in `window.probe`, for a program that drives the page. */
const isProbed = new URLSearchParams(location.search).has("probe");
/** @type {Worker | undefined} */
let game;
let isAtRisk = false;

/** @type {(message: ToGame, moved?: Transferable[]) => void} */
const send = (message, moved = []) => game?.postMessage(message, moved);
/** @type {(input: Input) => void} */
const sendInput = (input) => send({ type: "input", input });
/** @type {(files: NamedBytes[]) => void} */
const sendFiles = (files) =>
  send(
    { type: "files", files },
    files.map((file) => file.bytes.buffer),
  );

/** @returns {Size} */
function size() {
  const pixels = (/** @type {number} */ points) => Math.max(1, Math.round(points * devicePixelRatio));
  return { width: pixels(canvas.clientWidth), height: pixels(canvas.clientHeight) };
}

function followLink() {
  if (location.hash.length > 1) send({ type: "news", news: { link: location.hash.slice(1) } });
}

/** Without the link, which may be what went wrong, or a battle that the player has long left. */
function startAgain() {
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}

/** @param {ToPage} message */
function hear(message) {
  switch (message.type) {
    case "loading":
      return cover("Loading…", { progress: message.share });
    case "running":
      uncover();
      return listen(message.sampleRate);
    case "failed":
      return fail(message.at, message.why);
    case "storage":
      isAtRisk = message.isAtRisk;
      if (!message.trouble) return withdraw("storage");
      return notice("storage", TROUBLES[message.trouble], ["Download my files", () => send({ type: "rescue" })]);
    case "moved":
      if (message.to === "here")
        return notice("moved", "Redoubt was open in another tab, which has saved and stopped.");
      game?.terminate();
      return cover(
        "Redoubt is now open in another tab. All that you did here is saved, and a battle is under Continue.",
        {
          action: ["Play here instead", startAgain],
        },
      );
    case "cursor":
      canvas.style.cursor = message.name;
      return;
    case "copy":
      return copy(message.text);
    case "fullScreen":
      return setFullScreen(message.isOn).catch(tellOfFullScreen);
    case "pick":
      return pick(message.ending, sendFiles);
    case "download":
      return download(message.file);
    case "printed":
      Object.assign(window, { probe: message.line });
      return dispatchEvent(new CustomEvent("probe", { detail: message.longestMs }));
  }
}

/** @type {(at: keyof FAILURES, why: string) => void} */
function fail(at, why) {
  cover(`${FAILURES[at]}\n\n${why}`, {
    action: at === "playing" ? ["Start again", startAgain] : ["Try again", () => location.reload()],
  });
}

function tellOfFullScreen() {
  send({ type: "news", news: { full_screen: Boolean(document.fullscreenElement) } });
}

/** @param {number} sampleRate */
function listen(sampleRate) {
  listenToKeys(canvas, sendInput);
  listenToPointers(canvas, sendInput);
  listenForDrops(sendFiles);
  openSpeaker(sampleRate, (port) => send({ type: "speaker", port }, [port]));
  const resize = () => sendInput({ type: "size", size: size() });
  new ResizeObserver(resize).observe(canvas);
  // A move to another monitor changes the pixels alone.
  const followDensity = () => {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followDensity, { once: true });
    resize();
  };
  followDensity();
  document.addEventListener("fullscreenchange", tellOfFullScreen);
  canvas.focus();
}

function start() {
  if (!("transferControlToOffscreen" in canvas)) return fail("loading", "This one cannot draw from a worker.");
  if (location.protocol === "file:") return fail("loading", "It has to come from a web server, and not from a file.");
  game = new Worker(`game-${BUILD}.js`, { type: "module" });
  game.onmessage = (event) => hear(event.data);
  game.onerror = (event) => fail("loading", event.message ?? "Its script did not come.");
  const environment = {
    REDOUBT_SITE: location.origin + location.pathname,
    TZ: Intl.DateTimeFormat().resolvedOptions().timeZone,
    ...(isProbed && { REDOUBT_PROBE: "-" }),
  };
  const surface = canvas.transferControlToOffscreen();
  send({ type: "play", canvas: surface, size: size(), density: devicePixelRatio, environment }, [surface]);
  followLink();
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
}

// A tab that is opened behind another must not take the game from it.
document.addEventListener("visibilitychange", () => {
  if (game) send({ type: "visible", isVisible: !document.hidden });
  else if (!document.hidden) start();
});
if (!document.hidden) start();
