// Nothing is lost: not to a closed tab, a second tab, or storage that is full or forbidden.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { unzipSync, zipSync } from "fflate";

import { Visit, root, until } from "./harness.js";

async function skirmish(tab) {
  await tab.click("Skirmish", "Fight");
  await tab.screen("battle");
  return tab.until("a few seconds", ({ facts }) => facts.tick > 7 * 60);
}

async function continueLatest(tab) {
  await tab.click("Continue");
  await tab.until("one battle", ({ facts }) => facts.rows === 1);
  await tab.keys("Enter");
  return (await tab.screen("battle")).facts.tick;
}

async function rescued(visit, tab) {
  await tab.press("Download my files");
  const files = unzipSync(readFileSync(await visit.downloaded("redoubt-files.zip")));
  writeFileSync(join(visit.folder, "rescued.replay"), files["replays/quicksave.replay"]);
  visit.desktop("verify", "rescued.replay");
}

test("a tab that is closed in a battle loses under five seconds of it", async (t) => {
  const visit = await Visit.start(t);
  const first = await visit.menu();
  const { facts } = await skirmish(first);
  await first.page.close();
  const tick = await continueLatest(await visit.open());
  assert.ok(tick > facts.tick - 5 * 60, `${tick} of ${facts.tick}`);
});

test("a second tab takes over from the first, which pauses, saves and says so", async (t) => {
  const visit = await Visit.start(t);
  const first = await visit.menu();
  const { facts } = await skirmish(first);
  const second = await visit.open();
  await second.says("was open in another tab");
  await second.shot("second-tab");
  assert.ok((await continueLatest(second)) >= facts.tick, "not a tick is lost");
  await first.page.bringToFront();
  await first.says("now open in another tab");
  await first.shot("first-tab");
  await Promise.all([new Promise((resolve) => first.page.once("load", resolve)), first.press("Play here instead")]);
  await first.screen("menu");
  await second.says("now open in another tab");
});

test("full storage is told of, holds off a second tab, and catches up when there is room", async (t) => {
  const visit = await Visit.start(t);
  const session = await (await visit.browser.newPage()).createCDPSession();
  await session.send("Storage.overrideQuotaForOrigin", { origin: visit.origin, quotaSize: 20_000 });
  const tab = await visit.menu();
  await skirmish(tab);
  await tab.keys("F5");
  await tab.text("Saved as");
  await tab.says("storage is full");
  await tab.shot("storage-full");
  await rescued(visit, tab);

  const second = await visit.open();
  await second.says("which has your saves");
  await second.page.close();
  await tab.page.bringToFront();
  await session.send("Storage.overrideQuotaForOrigin", { origin: visit.origin });
  await tab.keeps("replays/quicksave.replay");
  await until("the notice to go", async () => (await tab.said()) === "");
});

test("where storage is forbidden the game plays, says so, and gives its files", async (t) => {
  const visit = await Visit.start(t, { browser: "firefox", preferences: { "network.cookie.cookieBehavior": 2 } });
  const tab = await visit.menu();
  await tab.says("forbids the page to store");
  await skirmish(tab);
  await tab.keys("F5");
  await tab.text("Saved as");
  await tab.shot("storage-forbidden");
  await rescued(visit, tab);
});

test("a sound at which the decoder panics is refused, and the game goes on", async (t) => {
  const visit = await Visit.start(t);
  const sound = readFileSync(join(root, "missions/foundry/art/bolt.ogg"));
  // As the first seed of `spoilt_art_is_refused_or_decoded_and_never_panics` spoils it.
  sound.set([0xd2, 0xfe, 0x5e, 0x15], 80);
  Object.assign(sound, { 279: 0xff, 2951: 0x5a });
  const manifest = Buffer.from('title = "Noise"\naddable = true\nedition = 2');
  writeFileSync(
    join(visit.folder, "noise.redoubt"),
    zipSync({ "noise/mission.toml": manifest, "noise/art/bolt.ogg": sound }),
  );
  const tab = await visit.menu();
  for (let round = 0; round < 2; round++) {
    await tab.drop(join(visit.folder, "noise.redoubt"));
    await tab.text("not a whole Ogg Vorbis");
    await tab.click("Close");
  }
  await tab.click("‹ Back");
  await skirmish(tab);
});

test("packs and records come in by a picker or a drop, last, and go out as they came", async (t) => {
  const visit = await Visit.start(t);
  visit.desktop("new", "mod", "mine");
  const pack = visit.pack("mine");
  const tab = await visit.menu();
  await tab.click("Mods");
  await tab.choose("Install a pack", pack);
  await tab.text("Installed");
  await tab.shot("mods");
  await tab.drop(join(root, "README.md"));
  await tab.text("Nothing was installed");
  await tab.click("Close", "‹ Back", "Replays");
  await tab.choose("Add a file", join(root, "replays/clip.replay"));
  await tab.screen("viewer");
  await tab.drop(join(root, "replays/clip.replay"));
  await tab.keeps("replays/clip-2.replay");

  await tab.page.reload();
  await tab.click("Replays");
  await tab.text("2 records");
  await tab.shot("replays");
  await tab.click("‹ Back", "Mods", "Download");
  assert.deepEqual(readFileSync(await visit.downloaded("mine.redoubt")), readFileSync(pack));
});
