// What the page itself says: on a cover, while there is no game to show, and in notices over the game.

/** @typedef {[label: string, act: () => void]} Action */

const sheet = /** @type {HTMLElement} */ (document.querySelector("#cover"));
const list = /** @type {HTMLElement} */ (document.querySelector("#notices"));
/** By topic, what was last said. A notice that has been closed is not repeated. */
const said = /** @type {Map<string, {text: string, row: HTMLElement}>} */ (new Map());

/** @type {(text: string, parts: {progress?: number, action?: Action}) => void} */
export function cover(text, { progress, action }) {
  const bar = /** @type {HTMLProgressElement} */ (sheet.querySelector("progress"));
  const button = /** @type {HTMLButtonElement} */ (sheet.querySelector("button"));
  /** @type {HTMLElement} */ (sheet.querySelector("p")).textContent = text;
  Object.assign(bar, { hidden: progress === undefined, value: progress ?? 0 });
  Object.assign(button, { hidden: !action, textContent: action?.[0], onclick: action?.[1] });
  sheet.hidden = false;
}

export function uncover() {
  sheet.hidden = true;
}

/** @type {(topic: string, text: string, action?: Action) => void} */
export function notice(topic, text, action) {
  if (said.get(topic)?.text === text) return;
  withdraw(topic);
  const row = list.appendChild(document.createElement("div"));
  row.appendChild(document.createElement("span")).textContent = text;
  /** @type {Action} */
  const close = ["Close", () => row.remove()];
  for (const [label, act] of action ? [action, close] : [close]) {
    const button = row.appendChild(document.createElement("button"));
    button.textContent = label;
    button.onclick = () => {
      act();
      document.querySelector("canvas")?.focus();
    };
  }
  said.set(topic, { text, row });
}

/** @param {string} topic */
export function withdraw(topic) {
  said.get(topic)?.row.remove();
  said.delete(topic);
}
