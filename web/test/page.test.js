// It behaves as a page should, and has the whole game.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Visit, site, until } from "./harness.js";

/** Keeps the loudest sample that has gone to the speaker in `window.loudest`. */
const listen = () => {
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (to) {
    const [ear, samples] = [new AnalyserNode(this.context, { fftSize: 32768 }), new Float32Array(32768)];
    connect.call(this, ear);
    setInterval(() => {
      ear.getFloatTimeDomainData(samples);
      window.loudest = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), window.loudest ?? 0);
    }, 200);
    return connect.call(this, to);
  };
};

test("the first screen needs at most 6 MB, behind a loading bar", async (t) => {
  const visit = await Visit.start(t);
  const program = readFileSync(
    join(
      site,
      readdirSync(site).find((name) => name.endsWith(".bin")),
    ),
  );
  let finish;
  visit.serve = ({ url }, response) => {
    if (!url.endsWith(".bin")) return false;
    response.write(program.subarray(0, program.length / 2));
    return (finish = () => response.end(program.subarray(program.length / 2)));
  };
  const tab = await visit.open();
  await until("half a bar", () =>
    tab.page.evaluate(() => Math.abs(document.querySelector("progress").value - 0.5) < 0.01),
  );
  await tab.shot("loading");
  finish();
  await tab.screen("menu");
  const names = visit.requests.map((request) => /([\w-]+\.\w+)$/.exec(request)?.[1] ?? "index.html");
  const bytes = names.reduce((sum, name) => sum + statSync(join(site, name)).size, 0);
  assert.ok(bytes > program.length && bytes <= 6e6, `${bytes} bytes`);
});

test("with no WebGL 2, or no program, it says so", async (t) => {
  const visit = await Visit.start(t, { flags: ["--disable-gpu", "--disable-software-rasterizer"] });
  const tab = await visit.open();
  await tab.says("needs WebGL 2");
  await tab.shot("no-webgl");
  visit.serve = ({ url }, response) => url.endsWith(".bin") && response.writeHead(503).end();
  await tab.page.goto(`${visit.address}?again`);
  await tab.says("The server answered 503");
});

test("the tutorial's first steps are played, and heard", async (t) => {
  const visit = await Visit.start(t);
  const tab = await visit.open(undefined, (page) => page.evaluateOnNewDocument(listen));
  await tab.click("Play the tutorial");
  await tab.text("Drag from a joint");
  await tab.drag([-16, 0], [-14, 0]);
  await tab.text("Pull the middle");
  await tab.drag([-23, 4], [-23, 6]);
  for (const [lesson, tool, at] of [
    ["Take a mine", "Mine", [-31, 0.5]],
    ["Energy comes from turbines", "Turbine", [-23, 6.3]],
  ]) {
    await tab.text(lesson);
    await tab.click(tool);
    await tab.put(at);
  }
  await tab.text("Now a gun");
  await tab.shot("tutorial");
  const loudest = await tab.page.evaluate(() => window.loudest);
  assert.ok(loudest > 0.01 && loudest <= 0.9, `${loudest}`);
});

test("it follows the window, fills the screen, pauses when hidden, and shares the keys", async (t) => {
  const visit = await Visit.start(t);
  const tab = await visit.menu();
  await tab.page.setViewport({ width: 1000, height: 600 });
  await tab.until("the new size", ({ size }) => size[0] === 1000 && size[1] === 600);
  await tab.click("Skirmish", "Fight");
  await tab.until("a running battle", ({ facts }) => facts?.tick > 30 && !facts.is_paused);
  const other = await visit.browser.newPage();
  await until("it to be hidden", () => tab.page.evaluate(() => document.hidden));
  await other.close();
  await tab.page.bringToFront();
  await tab.until("a pause", ({ facts }) => facts.is_paused);

  const isFull = () => tab.page.evaluate(() => Boolean(document.fullscreenElement));
  await tab.keys("F11");
  await until("full screen", isFull);
  await tab.page.evaluate(() => document.exitFullscreen());
  await tab.settle();
  await tab.keys("F11");
  await until("full screen at one press, though it was the browser that left it", isFull);

  await tab.page.evaluate(() => addEventListener("keydown", (event) => (window.isTaken = event.defaultPrevented)));
  const games = ["F5", "F6", "Tab", "Slash", "Backspace", "Control+z", "Control+1", "Control+s", "F1"];
  for (const chord of [...games, "F12", "Control+l", "Control+Equal", "Control+Shift+c", "Control+q"]) {
    await tab.keys(chord);
    assert.equal(await tab.page.evaluate(() => window.isTaken), games.includes(chord), chord);
  }
});

test("every screen opens, and says what only the desktop game has", async (t) => {
  const visit = await Visit.start(t);
  const tab = await visit.menu();
  assert.ok(!(await tab.screen("menu")).texts.includes("Quit"));
  const words = { Missions: "desktop game", Mods: "desktop game", Online: "desktop game", Settings: "This page" };
  for (const entry of [
    "Continue",
    "Campaign",
    "Skirmish",
    "Missions",
    "Sandbox",
    "Mods",
    "Editor",
    "Online",
    "Manual",
    "Settings",
  ]) {
    assert.notEqual((await tab.click(entry)).screen, "menu");
    await tab.text(words[entry] ?? "Back");
    await tab.shot(`screen-${entry}`);
    await tab.keys("Escape");
    await tab.screen("menu");
  }
});

test("a map is made in the editor, tried, and downloaded as a pack that the desktop takes", async (t) => {
  const visit = await Visit.start(t);
  const tab = await visit.menu();
  await tab.click("Editor");
  await tab.page.keyboard.type("Practice");
  await tab.keys("Enter");
  await tab.screen("editor");
  await tab.shot("editor");
  await tab.keys("F10");
  await tab.screen("battle");
  await tab.keys("F10");
  await tab.screen("editor");
  await tab.click("Pack");
  await tab.text("your downloads");
  await tab.shot("editor-packed");
  const name = await until("the pack", () => readdirSync(visit.folder).find((name) => name.endsWith(".redoubt")));
  assert.match(visit.desktop("install", name), /practice/);
});

test("a battle is analysed, and filmed as a GIF", async (t) => {
  const visit = await Visit.start(t);
  const tab = await visit.open(visit.link(6, "--at", "1"));
  await tab.screen("viewer");
  await tab.keys("g");
  await until("the analysis", async () => (await tab.stored()).some((path) => path.startsWith("cache/analyses/")));
  await tab.shot("analysis");

  await tab.keys("x");
  await tab.click("End");
  await tab.keys("Control+a");
  await tab.page.keyboard.type("0.4");
  await tab.click("MP4");
  await tab.text("Only the desktop game");
  await tab.shot("clip");
  await tab.click("GIF", "Save");
  await tab.text("your downloads");
  const name = await until("the GIF", () => readdirSync(visit.folder).find((name) => name.endsWith(".gif")));
  assert.equal(readFileSync(join(visit.folder, name), "latin1").slice(0, 6), "GIF89a");
});

test("a link's piece of music is heard, and is the desktop's to the byte", async (t) => {
  const visit = await Visit.start(t);
  const tab = await visit.open(visit.link(8, "--at", "1"), (page) => page.evaluateOnNewDocument(listen));
  await tab.screen("viewer");
  await tab.keys("m");
  await tab.until("the timeline to follow", ({ facts }) => facts.is_music_playing && facts.tick > 45);
  await tab.shot("music");
  assert.ok((await tab.page.evaluate(() => window.loudest)) > 0.01);
  await tab.click("Stop", "Save WAV");
  visit.desktop("music", "duel.replay", "--out", "desktop.wav");
  const saved = readFileSync(await visit.downloaded("chiptune-sunset-gap.wav"));
  assert.ok(saved.equals(readFileSync(join(visit.folder, "desktop.wav"))));
});
