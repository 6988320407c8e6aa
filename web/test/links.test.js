// Links from strangers, and links made here.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Tab, Visit, until } from "./harness.js";

test("a cut link says so, and a whole one then plays without a click, however it was spelt", async (t) => {
  const visit = await Visit.start(t);
  const link = visit.link(30);
  const tab = await visit.open(link.slice(0, -40));
  await tab.text("The share code is incomplete");
  await tab.shot("cut-link");
  const [address, code] = link.split("#");
  await tab.page.goto(`${address}#${encodeURIComponent(code.slice(0, -1))}`);
  await tab.until("playing", ({ facts }) => facts?.is_playing && facts.shown > 30);
  await tab.page.goto(`${link}&t=5:00`);
  assert.equal((await tab.text("The link's moment")).screen, "viewer");
});

test("a link is copied at a moment, pasted into Replays, and taken by the desktop", async (t) => {
  const visit = await Visit.start(t);
  await visit.browser
    .defaultBrowserContext()
    .overridePermissions(visit.origin, ["clipboard-read", "clipboard-sanitized-write"]);
  const tab = await visit.open(visit.link(30, "--at", "12"));
  await tab.screen("viewer");
  await tab.click("Share");
  await tab.text("Copied the result and its link");
  const text = await tab.page.evaluate(() => navigator.clipboard.readText());
  assert.ok(text.split("\n")[1].startsWith(`${visit.address}#redoubt2:`) && text.endsWith(".&t=0:12"), text);
  visit.desktop("import", text, "--out", "back.replay");
  const hash = (file) => JSON.parse(visit.desktop("state", file, "--at", "end", "--json")).hash;
  assert.equal(hash("back.replay"), hash("duel.replay"));

  await tab.keys("Escape");
  await tab.click("Not now", "Replays", "Import a share code");
  await tab.keys("Control+v");
  await tab.click("Import");
  await tab.text("1 record");
});

test("a runaway script from a link is stopped, the page goes on, and the record's words stay words", async (t) => {
  const visit = await Visit.start(t);
  const markup = "<img src=x onerror=document.title=1>";
  const script = `mission.say("${markup}")\ntimer.after(1, function() for _ = 1, 2e5 do pcall(error) end while true do end end)`;
  visit.desktop("new", "mission", "m");
  writeFileSync(join(visit.folder, "m/mission.lua"), `function on_start()\n${script}\nend`);
  assert.throws(() => visit.desktop("run", "m", "--until", "4", "--out", "a.replay"), { status: 1 });
  const tab = await visit.open(visit.desktop("share", "a.replay"));
  await tab.text(markup);
  await tab.until("the end", ({ facts }) => facts?.shown === 4 * 60);
  await tab.keys("i");
  await tab.text("instructions");
  await tab.shot("runaway");
  assert.deepEqual(await tab.page.evaluate(() => [document.title, document.images.length]), ["Redoubt", 0]);
});

test("a script that only the clock can stop is stopped by it", async (t) => {
  const visit = await Visit.start(t);
  visit.desktop("new", "mission", "slow");
  const script = `timer.after(0.1, function()
    local key = ("a"):rep(1e7) local t = { [key] = 1 } key = key:sub(2) .. "a" while t[key] do end
  end)`;
  writeFileSync(join(visit.folder, "slow/mission.lua"), script);
  const tab = await visit.menu();
  await tab.drop(visit.pack("slow"));
  await tab.screen("mods");
  await tab.click("Play");
  await tab.text("over the time limit");
  const { facts } = await tab.settle();
  await tab.until("the battle to go on", (frame) => frame.facts.tick > facts.tick + 30);
});

test("on a phone, a finger pauses, seeks and zooms, at the screen's own sharpness", async (t) => {
  const visit = await Visit.start(t);
  const phone = { width: 844, height: 390, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
  const tab = await visit.open(visit.link(60), (page) => page.setViewport(phone));
  assert.deepEqual((await tab.screen("viewer")).size, [1688, 780]);
  const { touchscreen } = tab.page;
  await touchscreen.tap(...(await tab.place("Pause")));
  await tab.until("a pause", ({ facts }) => !facts.is_playing);
  const [from, to] = [await tab.place("Timeline", 0.2), await tab.place("Timeline", 0.75)];
  const finger = await touchscreen.touchStart(...from);
  await finger.move(...to);
  await finger.end();
  await tab.until("the seek", ({ facts }) => Math.abs(facts.shown - 45 * 60) < 60);
  await tab.shot("phone");
  const fingers = [await touchscreen.touchStart(400, 150), await touchscreen.touchStart(440, 150)];
  await fingers[1].move(520, 150);
  await tab.until("a camera of one's own", ({ facts }) => facts.camera === "Free");
  for (const finger of fingers) await finger.end();

  await tab.page.setViewport({ ...phone, width: 390, height: 844 });
  await tab.until("the turn", ({ size }) => size[0] === 780 && size[1] === 1688);
  await touchscreen.tap(...(await tab.place("Timeline", 0.25)));
  await tab.until("the seek", ({ facts }) => Math.abs(facts.shown - 15 * 60) < 60);
  await tab.shot("phone-upright");
});

test("a link plays in another site's frame, where copying takes one more click", async (t) => {
  const visit = await Visit.start(t);
  const frame = `<body style="margin: 0"><iframe src="${visit.link(10)}" width="960" height="540" style="border: 0"
    sandbox="allow-scripts allow-same-origin allow-downloads"></iframe>`;
  visit.serve = ({ url }, response) => url === "/host" && response.setHeader("Content-Type", "text/html").end(frame);
  const { page } = await visit.open(`${visit.origin.replace("127.0.0.1", "localhost")}/host`);
  const tab = new Tab(page, await until("the frame", () => page.frames()[1]));
  await tab.until("playing", ({ facts }) => facts?.shown > 30);
  await tab.click("Share");
  await tab.says("one more click");
  await tab.shot("frame");
  await tab.press("Copy");
  assert.equal(await tab.said(), "");
});
