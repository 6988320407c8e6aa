// The worker that runs the game: it draws frames, gives the time between them to the game's tasks, and keeps its files.

import { Disk } from "./disk.js";
import { Keeper } from "./keeper.js";
import { Program, compile } from "./program.js";
import { Surface } from "./surface.js";

const WORK_MS = { least: 4, most: 50 };
/** The recorder writes each second, so a closed tab loses about twice this. */
const KEEP_MS = 1000;

/** @type {(message: ToPage) => void} */
const tell = (message) => postMessage(message);
const disk = new Disk();
/** Since the last line that the game printed. */
const longestMs = { frame: 0, work: 0 };

/** @type {(words: string[], files: NamedBytes[]) => Promise<void>} */
async function runCommand(words, files) {
  const paths = files.map((file) => disk.receive(file));
  const program = new Program(disk, [...words, ...paths], {}, (line) => tell({ type: "printed", line, longestMs }));
  await program.load(await compile(() => {}), {});
  tell({ type: "ended", status: program.start() });
}

class Game {
  isVisible = true;
  /** It is being handed to another tab, or has failed. */
  isStopped = false;
  hasFailed = false;
  isFrameDue = false;
  isWorkDue = false;
  /** Set while the tasks have more to do. @type {number | undefined} */
  waitingSince;
  lastFrame = 0;
  hasSpeaker = false;
  /** A message to oneself is the one way to wait for no time at all. */
  soon = new MessageChannel();

  /** @param {Play} play */
  constructor({ canvas, size, density, environment }) {
    this.program = new Program(disk, [], environment, (line) => this.serve(line));
    this.surface = new Surface(canvas, size, density, tell);
    this.keeper = new Keeper(disk, tell);
    this.soon.port1.onmessage = () => {
      this.isWorkDue = false;
      if (this.isVisible && !this.isStopped) this.work();
    };
    canvas.addEventListener("webglcontextlost", () => this.fail("The graphics card was taken from the page."));
  }

  async start() {
    const module = await compile((share) => tell({ type: "loading", share }));
    await this.program.load(module, this.surface.imports);
    this.surface.attach(this.program.exports);
    await this.keeper.open({ stop: () => this.stop(), goOn: () => this.goOn() });
    this.program.start();
    setInterval(() => this.keep(), KEEP_MS);
  }

  /** @param {import("./program.js").Printed} line */
  serve(line) {
    if (line.smooth_edges !== undefined) this.surface.open(line.smooth_edges);
    else if (line.pick) tell({ type: "pick", ending: line.pick });
    else if (line.download) tell({ type: "download", file: disk.handOut(line.download) });
    else {
      tell({ type: "printed", line, longestMs });
      longestMs.frame = longestMs.work = 0;
    }
  }

  /** @param {ToGame} message */
  hear(message) {
    switch (message.type) {
      case "input":
        return this.call(() => this.surface.take(message.input));
      case "news":
        return this.program.tell(message.news);
      case "files":
        return this.program.tell({ dropped: message.files.map((file) => disk.receive(file)) });
      case "visible":
        this.isVisible = message.isVisible;
        if (this.isVisible) return this.askForFrame();
        this.program.tell("was_hidden");
        return this.keep();
      case "speaker":
        this.hasSpeaker = true;
        message.port.onmessage = ({ data: frames }) =>
          this.call(() => message.port.postMessage(this.program.mix(frames)));
        return;
      case "rescue":
        return tell({ type: "download", file: this.keeper.rescue() });
    }
  }

  askForFrame() {
    if (this.isFrameDue) return;
    this.isFrameDue = true;
    requestAnimationFrame((now) => {
      this.isFrameDue = false;
      if (!this.isVisible || this.isStopped) return;
      this.askForFrame();
      if (this.surface.isBehind()) return;
      // Sounds that nobody can hear yet must pass, or they would all come with the first click.
      const unheardSeconds = this.hasSpeaker ? 0 : Math.min(0.25, (now - this.lastFrame) / 1000);
      this.lastFrame = now;
      this.timed("frame", () => {
        this.program.mix(unheardSeconds * this.program.exports.sample_rate());
        this.program.exports.frame();
      });
      this.surface.endFrame();
      this.askForWork();
    });
  }

  askForWork() {
    if (!this.isWorkDue) this.soon.port2.postMessage(null);
    this.isWorkDue = true;
  }

  /** Tasks get as long as they have had to wait, so that slow frames take no more than half of the time. */
  work() {
    const waitedMs = this.waitingSince === undefined ? 0 : performance.now() - this.waitingSince;
    this.timed("work", () => {
      const hasMore = this.program.exports.work(Math.min(Math.max(waitedMs, WORK_MS.least), WORK_MS.most));
      this.waitingSince = hasMore ? performance.now() : undefined;
      if (hasMore) this.askForWork();
    });
  }

  keep() {
    // Out of sight there are no frames, and the recorder still has its last second to write.
    if (!this.isVisible) this.work();
    this.keeper.keep();
  }

  stop() {
    this.isStopped = true;
    this.program.tell("leaving");
    this.call(() => this.program.exports.frame());
    // Enough for any file that is being written.
    this.call(() => this.program.exports.work(KEEP_MS));
  }

  goOn() {
    this.isStopped = this.hasFailed;
    this.askForFrame();
  }

  /** @type {(what: keyof longestMs, act: () => void) => void} */
  timed(what, act) {
    const began = performance.now();
    this.call(act);
    longestMs[what] = Math.max(longestMs[what], performance.now() - began);
  }

  /** A program that has failed is never called again. @param {() => void} act */
  call(act) {
    try {
      if (!this.hasFailed) act();
    } catch (error) {
      this.fail(this.program.explain(error));
    }
  }

  /** @param {string} why */
  fail(why) {
    this.hasFailed = this.isStopped = true;
    this.keeper.keep().then(() => tell({ type: "failed", at: "playing", why }));
  }
}

/** @param {Play} request */
async function play(request) {
  const early = /** @type {ToGame[]} */ ([]);
  onmessage = (event) => early.push(event.data);
  const game = new Game(request);
  try {
    await game.start();
  } catch (error) {
    return tell({
      type: "failed",
      at: game.surface.gl === null ? "drawing" : "loading",
      why: game.program.explain(error),
    });
  }
  onmessage = (event) => game.hear(event.data);
  for (const message of early) game.hear(message);
  game.call(() => game.program.exports.frame());
  if (game.hasFailed) return;
  tell({ type: "running", sampleRate: game.program.exports.sample_rate() });
  game.askForFrame();
}

onmessage = (/** @type {MessageEvent<ToGame>} */ { data: first }) => {
  if (first.type === "play") play(first);
  if (first.type === "command") {
    runCommand(first.words, first.files).catch((error) => tell({ type: "failed", at: "playing", why: String(error) }));
  }
};
