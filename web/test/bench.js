// For `.ci/web bench`: a browser's speed beside a desktop's, and how long the page and the game are ever held up.

import { Visit, until } from "./harness.js";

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
    window.longestMs = 0;
    new PerformanceObserver((list) => {
      window.longestMs = Math.max(window.longestMs, ...list.getEntries().map((entry) => entry.duration));
    }).observe({ type: "longtask" });
  };
  const link = visit.link(600, "--at", "1");
  const tab = await visit.open(link, (page) => page.evaluateOnNewDocument(watch));
  const during = async (what, act) => {
    await act();
    const { longestMs } = await tab.settle();
    add(
      `${what}: longest task of the page, if over 50 ms`,
      await tab.page.evaluate(() => window.longestMs),
      "at most 100",
    );
    add(`${what}: longest frame of the game, ms`, longestMs.frame, "at most 100");
    add(`${what}: longest turn of its tasks, ms`, longestMs.work, "at most 100");
  };
  await during("Opening a link", () => tab.screen("viewer"));
  await during("And seeking", async () => {
    for (const share of [0.9, 0.3, 0.7, 0.1, 0.5]) {
      await tab.page.mouse.click(...(await tab.place("Timeline", share)));
      await tab.settle();
      await tab.until("the seek", ({ facts }) => facts.is_settled);
    }
  });
  await during("And analysing", async () => {
    await tab.keys("g");
    const began = Date.now();
    await until("the analysis", async () => (await tab.stored()).some((path) => path.startsWith("cache/")), 900_000);
    add("The analysis, seconds", (Date.now() - began) / 1000);
  });
  await during("And a minute of the duel", async () => {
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
