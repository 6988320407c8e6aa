// The mouse, and fingers as a mouse: one is its left button, and two are its wheel.

import { followModifiers } from "./keys.js";

/** What the game takes for one notch of a wheel, and how much that zooms. */
const NOTCH = 120;
const ZOOM_A_NOTCH = 1.14;
/** By `deltaMode`, how many pixels, lines or pages a browser gives for a notch. */
const UNITS_A_NOTCH = [100, 3, 1];
/** A finger that moves less is tapping. */
const TREMOR_POINTS = 8;
/** miniquad's numbers for the left, the middle and the right. */
const BUTTONS = [0, 2, 1];

/** @type {(canvas: HTMLCanvasElement, send: (input: Input) => void) => void} */
export function listenToPointers(canvas, send) {
  /** @type {(event: {clientX: number, clientY: number}) => [number, number]} */
  const place = ({ clientX, clientY }) => [clientX * devicePixelRatio, clientY * devicePixelRatio];
  /** @type {(type: "mouse_down" | "mouse_up") => (event: MouseEvent) => void} */
  const button = (type) => (event) => {
    if (!(event.button in BUTTONS)) return;
    event.preventDefault();
    followModifiers(event, send);
    send({ type, numbers: [...place(event), BUTTONS[event.button]] });
  };
  // So that a drag goes on outside the page, and ends there.
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("mousedown", button("mouse_down"));
  canvas.addEventListener("mouseup", button("mouse_up"));
  canvas.addEventListener("mousemove", (event) => send({ type: "mouse_move", numbers: place(event) }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const turn = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    followModifiers(event, send);
    const scale = -NOTCH / UNITS_A_NOTCH[event.deltaMode];
    send({ type: "mouse_wheel", numbers: [event.deltaX * scale, event.deltaY * scale] });
  };
  canvas.addEventListener("wheel", turn, { passive: false });

  /** @type {{at: [number, number], hasMoved: boolean} | undefined} */
  let finger;
  /** Between two fingers. @type {number | undefined} */
  let span;
  const touch = (/** @type {TouchEvent} */ event) => {
    event.preventDefault();
    const [first, second] = Array.from(event.touches, place);
    if (finger && (!first || second)) {
      send({ type: "mouse_up", numbers: [...finger.at, 0] });
      finger = undefined;
    }
    if (!first) {
      span = undefined;
      // Or whatever was touched would stay hovered.
      send({ type: "mouse_move", numbers: [-1, -1] });
    } else if (second) {
      const now = Math.max(1, Math.hypot(first[0] - second[0], first[1] - second[1]));
      send({ type: "mouse_move", numbers: [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2] });
      send({ type: "mouse_wheel", numbers: [0, (NOTCH * Math.log(now / (span ?? now))) / Math.log(ZOOM_A_NOTCH)] });
      span = now;
    } else if (!finger && span === undefined) {
      finger = { at: first, hasMoved: false };
      send({ type: "mouse_move", numbers: first });
      send({ type: "mouse_down", numbers: [...first, 0] });
    } else if (finger) {
      const distance = Math.hypot(first[0] - finger.at[0], first[1] - finger.at[1]) / devicePixelRatio;
      if (finger.hasMoved || distance > TREMOR_POINTS) {
        finger = { at: first, hasMoved: true };
        send({ type: "mouse_move", numbers: first });
      }
    }
  };
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"])) {
    canvas.addEventListener(type, touch, { passive: false });
  }
}
