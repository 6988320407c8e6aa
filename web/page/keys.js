// Shares the keyboard between the game and the browser. A key does one thing or the other, and never both.

/** With miniquad's bit for each. A Mac's Cmd counts as Ctrl. */
const MODIFIERS =
  /** @type {[code: string, bit: number, isDown: (event: KeyboardEvent | MouseEvent) => boolean][]} */ ([
    ["ShiftLeft", 1, (event) => event.shiftKey],
    ["ControlLeft", 2, (event) => event.ctrlKey || event.metaKey],
    ["AltLeft", 4, (event) => event.altKey],
  ]);
const MODIFIER_KEY = /^(Shift|Control|Alt|Meta)/;
let modifiers = 0;

/**
 * Goes by each event's own word for them, since they may have changed while another window had the keyboard.
 * @type {(event: KeyboardEvent | MouseEvent, send: (input: Input) => void) => void}
 */
export function followModifiers(event, send) {
  for (const [code, bit, isDown] of MODIFIERS) {
    if (isDown(event) === Boolean(modifiers & bit)) continue;
    modifiers ^= bit;
    send({ type: "key", code, modifiers, isDown: isDown(event) });
  }
}

/** @param {KeyboardEvent} event */
function letterOf({ key }) {
  return Array.from(key).length === 1 ? key : undefined;
}

/**
 * The Latin letter that a key stands for with Ctrl, whatever the layout.
 * @param {KeyboardEvent} event
 */
function shortcutOf({ key, code }) {
  return (/^[a-z]$/i.test(key) ? key : (/^Key(.)$/.exec(code)?.[1] ?? "")).toLowerCase();
}

/** @param {KeyboardEvent} event */
function isForGame(event) {
  if (event.key === "F12" || /^(Audio|Browser|Media|Launch|Print)/.test(event.key)) return false;
  if (event.altKey) return letterOf(event) !== undefined;
  if (!event.ctrlKey && !event.metaKey) return true;
  if (/^(Arrow|Backspace|Home|End)/.test(event.key)) return true;
  if (event.shiftKey) return shortcutOf(event) === "z";
  return /^[acsvxyz]$/.test(shortcutOf(event)) || /^Digit[1-9]$/.test(event.code);
}

/** @type {(canvas: HTMLCanvasElement, send: (input: Input) => void) => void} */
export function listenToKeys(canvas, send) {
  /** The press of V, which waits for the text that it pastes. @type {Input | undefined} */
  let paste;
  /** @type {(code: string) => void} */
  const release = (code) => send({ type: "key", code, modifiers, isDown: false });
  canvas.addEventListener("keydown", (event) => {
    followModifiers(event, send);
    if (MODIFIER_KEY.test(event.key) || !isForGame(event)) return;
    const { code, repeat: isRepeat } = event;
    /** @type {Input} */
    const press = { type: "key", code, letter: letterOf(event), modifiers, isDown: true, isRepeat };
    if ((event.ctrlKey || event.metaKey) && !event.altKey && shortcutOf(event) === "v") {
      paste = press;
      return;
    }
    event.preventDefault();
    send(press);
    // A Mac tells of no release while Cmd is down.
    if (event.metaKey) release(code);
  });
  canvas.addEventListener("keyup", (event) => {
    followModifiers(event, send);
    // It would open a menu.
    if (event.key === "Alt") event.preventDefault();
    if (!MODIFIER_KEY.test(event.key)) release(event.code);
  });
  addEventListener("paste", (event) => {
    send({ type: "paste", text: event.clipboardData?.getData("text/plain") ?? "" });
    if (paste) send(paste);
    paste = undefined;
  });
  canvas.addEventListener("blur", () => {
    modifiers = 0;
    send({ type: "blur" });
  });
}
