// Drives the built site in a real browser, by what each frame shows. With REDOUBT_SHOTS, it leaves pictures there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import puppeteer from "puppeteer-core";
import sirv from "sirv";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const site = join(root, "target/dist/web");
const DEADLINE_MS = 120_000;

export async function until(what, found) {
  for (const began = Date.now(); Date.now() - began < DEADLINE_MS; await sleep(30)) {
    const value = await found();
    if (value) return value;
  }
  assert.fail(`waited in vain for ${typeof what === "function" ? what() : what}`);
}

function onPath(name) {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return places.find(existsSync) ?? assert.fail(`${name} is not installed`);
}

/** A browser with empty storage, the site in a folder of a server, and a desktop game with an empty data folder. */
export class Visit {
  requests = [];

  static async start(test, { browser = "chromium", flags = [], preferences = {} } = {}) {
    const visit = new Visit();
    visit.folder = mkdtempSync(join(tmpdir(), "redoubt-web-"));
    const files = sirv(site, { dev: true });
    visit.server = createServer((request, response) => {
      visit.requests.push(`${request.method} ${request.url}`);
      if (visit.serve?.(request, response)) return;
      request.url = request.url.replace(/^\/games\/redoubt/, "");
      files(request, response);
    });
    await new Promise((resolve) => visit.server.listen(0, "127.0.0.1", resolve));
    visit.origin = `http://127.0.0.1:${visit.server.address().port}`;
    visit.address = `${visit.origin}/games/redoubt/`;
    const chromium = {
      executablePath: browser === "chromium" && onPath("chromium"),
      args: ["--enable-unsafe-swiftshader", ...(process.getuid() === 0 ? ["--no-sandbox"] : []), ...flags],
      downloadBehavior: { policy: "allow", downloadPath: visit.folder },
    };
    const firefox = {
      browser,
      executablePath: browser === "firefox" && onPath("firefox-esr"),
      headless: false,
      extraPrefsFirefox: {
        "webgl.force-enabled": true,
        "browser.download.folderList": 2,
        "browser.download.dir": visit.folder,
        ...preferences,
      },
    };
    const common = { defaultViewport: { width: 960, height: 540 }, protocolTimeout: 30 * 60_000 };
    visit.browser = await puppeteer.launch({ ...common, ...(browser === "firefox" ? firefox : chromium) });
    test?.after(() => visit.end());
    return visit;
  }

  async end() {
    await this.browser.close();
    this.server.closeAllConnections();
    this.server.close();
    rmSync(this.folder, { recursive: true });
  }

  desktop(...words) {
    const program = process.env.REDOUBT_PROGRAM ?? join(root, "target/debug/redoubt");
    const env = { ...process.env, REDOUBT_HOME: join(this.folder, "home"), REDOUBT_SITE: `${this.address}?probe` };
    return execFileSync(program, words, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** A link to so many seconds of a duel, which is also in duel.replay. */
  link(seconds, ...more) {
    this.desktop("run", "duel", "--seed", "1", "--until", String(seconds), "--out", "duel.replay");
    return this.desktop("share", "duel.replay", ...more);
  }

  pack(folder) {
    this.desktop("pack", folder, "--out", `made/${folder}.redoubt`);
    return join(this.folder, `made/${folder}.redoubt`);
  }

  async open(address = `${this.address}?probe`, prepare = () => {}) {
    const page = await this.browser.newPage();
    await prepare(page);
    await page.goto(address);
    return new Tab(page);
  }

  /** At the menu, past the welcome. */
  async menu(prepare) {
    const tab = await this.open(undefined, prepare);
    await tab.click("Not now");
    return tab;
  }

  downloaded(name) {
    const path = join(this.folder, name);
    return until(`the download of ${name}`, () => statSync(path, { throwIfNoEntry: false })?.size > 0 && path);
  }

  /** The lines that a command of src/web.rs prints. */
  async command(words, paths = []) {
    const page = await this.browser.newPage();
    await page.goto(`${this.address}licences/idb.txt`);
    const script = this.address + readdirSync(site).find((name) => name.startsWith("game-"));
    const files = paths.map((path) => ({ name: basename(path), text: readFileSync(path).toString("base64") }));
    const run = (script, words, files) =>
      new Promise((resolve, reject) => {
        const [worker, lines] = [new Worker(script, { type: "module" }), []];
        worker.onmessage = ({ data }) => {
          if (data.type === "printed") lines.push(data.line);
          else if (data.status === 0) resolve(lines);
          else reject(new Error(JSON.stringify({ data, last: lines.at(-1) })));
        };
        const decode = ({ name, text }) => ({ name, bytes: Uint8Array.from(atob(text), (it) => it.charCodeAt(0)) });
        worker.postMessage({ type: "command", words, files: files.map(decode) });
      });
    return page.evaluate(run, script, words, files).finally(() => page.close());
  }
}

export class Tab {
  /** The game is in `frame`, which lies at the corner of `page`. */
  constructor(page, frame = page) {
    Object.assign(this, { page, frame });
  }

  async until(what, holds) {
    let last;
    return until(
      () => `${what}, with ${JSON.stringify([last?.screen, last?.facts, last?.texts])}`,
      async () => {
        last = await this.frame.evaluate(() => window.probe && { ...window.probe, density: devicePixelRatio });
        if (last) last.texts = last.labels.map((label) => label.text);
        return last && holds(last) && last;
      },
    );
  }

  screen(name) {
    return this.until(name, (frame) => frame.screen === name);
  }

  text(words) {
    return this.until(words, (frame) => frame.texts.some((text) => text.includes(words)));
  }

  /** Once all input has been taken. */
  async settle() {
    const { frame: first } = await this.until("a frame", () => true);
    const { frame: calm } = await this.until("calm", ({ frame, busy }) => frame > first + 1 && !busy);
    return this.until("the frame after", ({ frame, busy }) => frame > calm && !busy);
  }

  /** What the page itself says, outside the game. */
  said() {
    return this.frame.evaluate(() => document.body.innerText.trim());
  }

  says(words) {
    return until(words, async () => (await this.said()).includes(words));
  }

  async press(label) {
    await (await this.frame.waitForSelector(`button::-p-text(${label})`, { visible: true })).click();
  }

  /** The point that is so far along a thing of that name: the last, unless another is asked for. */
  async place(name, share = 0.5, which = -1) {
    await this.until(name, (frame) => frame.texts.includes(name));
    const { labels, density } = await this.settle();
    const [left, top, right, bottom] = labels.filter((label) => label.text === name).at(which).area;
    return [(left + share * (right - left)) / density, (top + bottom) / 2 / density];
  }

  async click(...names) {
    for (const name of names) await this.page.mouse.click(...(await this.place(name)));
    return this.settle();
  }

  /** Each such as `F5` or `Control+v`. */
  async keys(...chords) {
    for (const keys of chords.map((chord) => chord.split("+"))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
    }
    return this.settle();
  }

  /** Where a place on the battlefield is. */
  async pixel([x, y]) {
    const { facts, density } = await this.until("a still camera", (frame) => frame.facts?.is_gliding === false);
    return [(facts.origin[0] + facts.scale * x) / density, (facts.origin[1] - facts.scale * y) / density];
  }

  async drag(from, to) {
    const [start, end] = [await this.pixel(from), await this.pixel(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 2 });
    await this.page.mouse.up();
    return this.settle();
  }

  async put(at) {
    await this.page.mouse.click(...(await this.pixel(at)));
    return this.settle();
  }

  /** Runs a paused battle for at least so many ticks, and pauses it again. */
  async runFor(ticks) {
    const { facts } = await this.keys(" ");
    await this.until("time to pass", (frame) => frame.facts.tick >= facts.tick + ticks);
    return this.keys(" ");
  }

  async choose(button, ...paths) {
    const place = await this.place(button);
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), this.page.mouse.click(...place)]);
    await chooser.accept(paths);
  }

  async drop(...files) {
    const session = await this.page.createCDPSession();
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
    }
  }

  /** The paths in the browser's storage. */
  stored() {
    const read = (resolve) => {
      indexedDB.open("redoubt").onsuccess = ({ target: { result: database } }) => {
        database.transaction("files").objectStore("files").getAllKeys().onsuccess = ({ target }) =>
          resolve(target.result);
        database.close();
      };
    };
    return this.frame.evaluate(`new Promise(${read})`);
  }

  keeps(path) {
    return until(`${path} to be stored`, async () => (await this.stored()).includes(path));
  }

  async shot(name) {
    if (!process.env.REDOUBT_SHOTS) return;
    await sleep(1000);
    mkdirSync(process.env.REDOUBT_SHOTS, { recursive: true });
    await this.page.screenshot({ path: join(process.env.REDOUBT_SHOTS, `web-${name}.png`) });
  }
}
