// The game's WebAssembly, with the system that it expects around it.

import { ConsoleStdout, Fd, WASI } from "@bjorn3/browser_wasi_shim";
import { Decompress } from "fzstd";

/**
 * A `Request` of src/view/browser.rs, or else a result or the probe's account of a frame.
 * @typedef {{smooth_edges?: boolean, pick?: string, download?: string}} Printed
 * @typedef {Record<string, (...numbers: number[]) => number>} Functions
 * @typedef {Functions & {memory: WebAssembly.Memory, __indirect_function_table: WebAssembly.Table}} Exports
 */

/**
 * It comes packed by zstd, which is a quarter smaller than gzip, and asks nothing of the server.
 * @param {(share: number) => void} progress
 */
export async function compile(progress) {
  const response = await fetch(`redoubt-${BUILD}.bin`);
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status}.`);
  let bytes = 0;
  const decoder = new Decompress();
  const unpacker = new TransformStream({
    start: (stream) => void (decoder.ondata = (chunk) => stream.enqueue(chunk.slice())),
    transform(chunk) {
      progress((bytes += chunk.length) / PROGRAM_BYTES);
      decoder.push(chunk);
    },
    flush: () => decoder.push(new Uint8Array(), true),
  });
  const unpacked = response.body.pipeThrough(unpacker);
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

/** Standard input. It never makes the reader wait. */
class Inbox extends Fd {
  /** @type {Uint8Array[]} */
  lines = [];

  /** @param {number} size */
  fd_read(size) {
    const line = this.lines.shift() ?? new Uint8Array();
    if (line.length > size) this.lines.unshift(line.subarray(size));
    return { ret: 0, data: line.subarray(0, size) };
  }
}

export class Program {
  exports = /** @type {Exports} */ ({});
  inbox = new Inbox();
  /** From the start of its last panic. @type {string[] | undefined} */
  lastWords;

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {string[]} words
   * @param {Record<string, string>} environment
   * @param {(line: Printed) => void} hear
   */
  constructor(disk, words, environment, hear) {
    const output = ConsoleStdout.lineBuffered((line) => hear(JSON.parse(line)));
    const errors = ConsoleStdout.lineBuffered((line) => {
      if (/ panicked at |^memory allocation/.test(line)) this.lastWords = [];
      this.lastWords?.push(line);
      console.warn(line);
    });
    const variables = Object.entries({ ...disk.environment, ...environment }).map((pair) => pair.join("="));
    this.disk = disk;
    this.system = new WASI(["redoubt", ...words], variables, [this.inbox, output, errors, disk.root], { debug: false });
  }

  /** @type {(module: WebAssembly.Module, window: WebAssembly.ModuleImports) => Promise<void>} */
  async load(module, window) {
    const page = {
      lock: (/** @type {number} */ descriptor) => this.disk.lock(this.system.fds, descriptor),
      catching: (/** @type {number} */ call, /** @type {number} */ work) => {
        try {
          this.exports.__indirect_function_table.get(call)(work);
        } catch {
          this.lastWords = undefined;
        }
      },
    };
    // miniquad names more of OpenGL than its script has, and a command has no window at all.
    const missing = (/** @type {string} */ name) => () => {
      throw new Error(`The page has no ${name}.`);
    };
    const env = new Proxy(window, { get: (known, name) => known[String(name)] ?? missing(String(name)) });
    const instance = await WebAssembly.instantiate(module, {
      env,
      page,
      wasi_snapshot_preview1: this.system.wasiImport,
    });
    this.exports = /** @type {Exports} */ (instance.exports);
  }

  /** Runs `main`, and returns its exit status. */
  start() {
    return this.system.start({ exports: { memory: this.exports.memory, _start: this.exports._start } });
  }

  /** @param {News} news */
  tell(news) {
    this.inbox.lines.push(new TextEncoder().encode(`${JSON.stringify(news)}\n`));
  }

  /** @param {number} frames */
  mix(frames) {
    const address = this.exports.mix(frames);
    return new Float32Array(this.exports.memory.buffer, address, 2 * Math.floor(frames)).slice();
  }

  /** @param {unknown} error */
  explain(error) {
    return (
      this.lastWords
        ?.filter((line) => !line.startsWith("note:"))
        .join("\n")
        .slice(0, 600) ?? String(error)
    );
  }
}
