// For `.ci/web bench`: a browser's speed beside a desktop's, and how long the page and the game are ever held up.

import { setTimeout as sleep } from "node:timers/promises";

import { Visit } from "./harness.js";

const visit = await Visit.start();
const figures = [];
const add = (name, value, target = "") => figures.push({ name, value: Number(value.toPrecision(3)), target });

/** Of three, in turn, so that noise falls on both alike. */
async function speeds() {
  const best = { desktop: 0, browser: 0 };
  for (let round = 0; round < 3; round++) {
    const [{ name, value }] = await visit.command(["bench"]);
    const desktop = JSON.parse(visit.desktop("bench", "--only", "duel", "--json"));
    best.browser = Math.max(best.browser, value);
    best.desktop = Math.max(best.desktop, desktop.figures.find((figure) => figure.name === name).value);
  }
  add("Duel, ticks a second, desktop", best.desktop);
  add("Duel, ticks a second, Chromium", best.browser);
  add("Chromium / desktop", best.browser / best.desktop, "at least 0.4");
}

async function holds() {
  const watch = () => {
    const note = (what, ms) => (window.longestMs[what] = Math.max(window.longestMs[what], ms));
    window.longestMs = { page: 0, frame: 0, work: 0 };
    // It is told only of tasks of over 50 ms.
    const observer = new PerformanceObserver((list) => list.getEntries().forEach((it) => note("page", it.duration)));
    observer.observe({ type: "longtask" });
    addEventListener("probe", ({ detail }) => ["frame", "work"].forEach((what) => note(what, detail[what])));
  };
  const tab = await visit.open(visit.link(600, "--at", "1"), (page) => page.evaluateOnNewDocument(watch));
  const during = async (what, act) => {
    await act();
    await tab.settle();
    const longest = await tab.page.evaluate(() => window.longestMs);
    await tab.page.evaluate(() => (window.longestMs = { page: 0, frame: 0, work: 0 }));
    add(`${what}: longest task of the page, ms`, longest.page, "at most 100");
    add(`${what}: longest frame in the worker, ms`, longest.frame);
    add(`${what}: longest turn of the game's tasks, ms`, longest.work);
  };
  await during("Opening a link", () => tab.screen("viewer"));
  await during("Seeking", async () => {
    for (const share of [0.9, 0.3, 0.7, 0.1, 0.5]) {
      await tab.page.mouse.click(...(await tab.place("Timeline", share)));
      await tab.settle();
      await tab.until("the seek", ({ facts }) => facts.is_settled);
    }
  });
  await during("A minute of analysis", async () => {
    await tab.keys("g");
    await sleep(60_000);
  });
  await during("A minute of the duel", async () => {
    await tab.click("Play from here", "Take over");
    await tab.runFor(60 * 60);
  });
}

try {
  await speeds();
  await holds();
  console.table(figures);
} finally {
  await visit.end();
}
