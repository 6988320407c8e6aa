// A battle is the same in a browser as on a desktop.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Visit, root } from "./harness.js";

const goldens = readdirSync(join(root, "replays")).filter((name) => name.endsWith(".replay"));

for (const browser of ["chromium", "firefox"]) {
  test(`every golden verifies in ${browser}`, async (t) => {
    const visit = await Visit.start(t, { browser });
    const results = await visit.command(
      ["verify"],
      goldens.map((name) => join(root, "replays", name)),
    );
    assert.equal(results.length, goldens.length);
    assert.deepEqual(
      results.filter((result) => result.faults.length > 0),
      [],
    );
  });

  test(`in ${browser}, a link is sought, taken over, fired in, saved, reloaded and continued`, async (t) => {
    const visit = await Visit.start(t, { browser });
    const tab = await visit.open(visit.link(90, "--at", "20"));
    await tab.until("the link's moment", ({ facts }) => facts?.shown === 20 * 60 && !facts.is_playing);
    await tab.shot(`${browser}-link`);
    await tab.page.mouse.click(...(await tab.place("Timeline", 0.01)));
    const sought = await tab.until("the seek", ({ facts }) => facts.tick < 3 * 60 && facts.shown === facts.tick);
    await tab.click("Play from here");
    await tab.shot(`${browser}-take-over`);
    await tab.click("Idle", "Take over");
    assert.equal((await tab.screen("battle")).facts.tick, sought.facts.tick);

    await tab.keys("g");
    await tab.put([-29, 4.8]);
    await tab.keys("BracketRight", "BracketRight", "BracketRight");
    await tab.drag([-29, 4.9], [-20, 6]);
    await tab.runFor(1800);
    const saved = (await tab.keys("F5")).facts.tick;
    await tab.text("Saved as");
    await tab.shot(`${browser}-saved`);
    await tab.keeps("replays/quicksave.replay");

    await tab.page.reload();
    await tab.screen("viewer");
    await tab.keys("Escape");
    await tab.click("Not now", "Continue");
    await tab.page.keyboard.type("quicksave");
    await tab.until("one save", ({ facts }) => facts.rows === 1);
    await tab.keys("Enter");
    assert.equal((await tab.screen("battle")).facts.tick, saved);
    await tab.keys("1", "Enter");
    await tab.runFor(90);
    await tab.keys("F5");
    await tab.text("Saved as");
    while (!(await tab.keys("Escape")).texts.includes("Resume"));
    await tab.shot(`${browser}-battle-menu`);
    await tab.click("Save and leave", "Replays");
    await tab.page.keyboard.type("quicksave");
    await tab.until("the save", ({ facts }) => facts.chosen === "quicksave");
    await tab.page.mouse.click(...(await tab.place("More", 0.5, 0)));
    await tab.click("Download");

    const file = await visit.downloaded("quicksave.replay");
    visit.desktop("verify", file);
    assert.equal(visit.desktop("log", file, "--kind", "fired", "--slot", "1", "--json").split("\n").length, 2);
    const isOwn = (request) => /^GET \/games\/redoubt\/(\?probe|[\w-]+\.\w+)$/.test(request);
    assert.deepEqual(
      visit.requests.filter((request) => !isOwn(request)),
      [],
    );
  });
}
