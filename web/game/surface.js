// The game's window. miniquad's script does the OpenGL; its events need a document, so here they come from the page.

import miniquad from "miniquad";

const FRAMES_UNDER_WAY = 2;

export class Surface {
  /** Null if the browser has none to give. @type {WebGL2RenderingContext | null | undefined} */
  gl;
  /** One for each frame that the graphics card has yet to finish. @type {WebGLSync[]} */
  fences = [];
  exports = /** @type {import("./program.js").Exports} */ ({});

  /**
   * @param {OffscreenCanvas} canvas
   * @param {Size} size
   * @param {number} density The screen's pixels to one of the page's.
   * @param {(message: ToPage) => void} tell
   */
  constructor(canvas, size, density, tell) {
    this.canvas = Object.assign(canvas, size);
    // Firefox refuses to be asked for a context twice.
    this.script = miniquad({ querySelector: () => ({ focus() {}, getContext: () => this.gl }) }, {});
    /** @type {(address: number, length: number) => string} */
    const text = (address, length) =>
      new TextDecoder().decode(new Uint8Array(this.exports.memory.buffer, address, length));
    /** @type {Record<string, (...numbers: number[]) => unknown>} */
    const own = {
      setup_canvas_size() {},
      run_animation_loop() {},
      canvas_width: () => canvas.width,
      canvas_height: () => canvas.height,
      dpi_scale: () => density,
      now: () => performance.now() / 1000,
      sapp_set_cursor: (address, length) => tell({ type: "cursor", name: text(address, length) }),
      sapp_set_clipboard: (address, length) => tell({ type: "copy", text: text(address, length) }),
      sapp_set_fullscreen: (isOn) => tell({ type: "fullScreen", isOn: Boolean(isOn) }),
    };
    this.imports = { ...this.script.imports, ...own };
  }

  /** @param {import("./program.js").Exports} exports */
  attach(exports) {
    this.exports = exports;
    this.script.attach(exports);
  }

  /** Before miniquad starts. @param {boolean} antialias */
  open(antialias) {
    this.gl = this.canvas.getContext("webgl2", { antialias, alpha: false, depth: false });
    if (!this.gl) throw new Error("The canvas gave no context.");
  }

  /** Frames that wait for a slow graphics card would only make the game answer late. */
  isBehind() {
    const { gl, fences } = this;
    while (gl && fences.length > 0 && gl.getSyncParameter(fences[0], gl.SYNC_STATUS) !== gl.UNSIGNALED) {
      gl.deleteSync(fences.shift() ?? null);
    }
    return fences.length >= FRAMES_UNDER_WAY;
  }

  endFrame() {
    const fence = this.gl?.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.fences.push(fence);
  }

  /** @param {Input} input */
  take(input) {
    const game = this.exports;
    switch (input.type) {
      case "key": {
        const code = this.script.keyCode(input.code) ?? 0;
        if (!input.isDown) return game.key_up(code, input.modifiers);
        game.key_down(code, input.modifiers, Number(input.isRepeat));
        return input.letter && game.key_press(input.letter.codePointAt(0) ?? 0);
      }
      case "paste": {
        const bytes = new TextEncoder().encode(input.text);
        const address = game.allocate_vec_u8(bytes.length);
        new Uint8Array(game.memory.buffer, address).set(bytes);
        return game.on_clipboard_paste(address, bytes.length);
      }
      case "blur":
        return game.focus(0);
      case "size":
        if (input.size.width === this.canvas.width && input.size.height === this.canvas.height) return;
        Object.assign(this.canvas, input.size);
        return game.resize(input.size.width, input.size.height);
      default:
        return game[input.type](...input.numbers);
    }
  }
}
