// Drives `redoubt debug` with the client that VS Code's own adapters are tested with.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, afterEach, beforeEach, test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const manifest = require("../package.json");

const redoubt = process.env.REDOUBT ?? path.join(__dirname, "../../../target/debug/redoubt");
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "redoubt-")));
const options = { cwd: home, env: { ...process.env, REDOUBT_HOME: home } };
const mission = path.join(home, "wells");
const script = path.join(mission, "mission.lua");
const launch = { record: "wells.replay", mission };

const source = `local task = require "task"

local function draw(buckets)
  local litres = buckets * 10
  data.water = data.water + litres
end

task.spawn(function()
  for buckets = 1, 20 do
    task.wait(1)
    draw(buckets)
  end
  data.dry.since = world.tick()
end)

function on_start() data.water = 0 end
`;

const run = (...args) => execFileSync(redoubt, args, options);
run("new", "mission", "wells");
fs.writeFileSync(script, source);
assert.throws(() => run("run", "wells", "--slot", "1=idle", "--until", "22", "--out", "wells.replay"), { status: 1 });

let client;
let threadId;

beforeEach(() => {
  client = new DebugClient(redoubt, "debug", "redoubt", options, true);
  client.defaultTimeout = 60_000;
  client.on("stopped", (event) => (threadId = event.body.threadId));
  return client.start();
});
afterEach(() => client.stop());
after(() => fs.rmSync(home, { recursive: true }));

/** Makes a request, and gives the frames at the stop that it must lead to. */
async function arrive(request, reason, line) {
  const stopped = client.assertStoppedLocation(reason, { path: script, line });
  await client.customRequest(request, { threadId });
  return (await stopped).body.stackFrames;
}

async function evaluate(expression, frame) {
  return (await client.evaluateRequest({ expression, frameId: frame?.id, context: "repl" })).body.result;
}

async function variables(frame, scopeName) {
  const { scopes } = (await client.scopesRequest({ frameId: frame.id })).body;
  const { variablesReference } = scopes.find((scope) => scope.name === scopeName);
  return (await client.variablesRequest({ variablesReference })).body.variables;
}

const setBreakpoints = (...breakpoints) => client.setBreakpointsRequest({ source: { path: script }, breakpoints });

test("stops at a breakpoint, and steps out, on and back", async () => {
  await client.hitBreakpoint(launch, { path: script, line: 5 });
  const { threads } = (await client.threadsRequest()).body;
  assert.equal(threads.find((thread) => thread.id === threadId).name, "mission: mission.lua:8");
  await setBreakpoints();
  await arrive("stepOut", "step", 9);
  await arrive("next", "step", 10);
  await arrive("next", "step", 11);
  const [frame] = await arrive("stepIn", "step", 4);
  assert.deepEqual((await variables(frame, "Locals")).map(({ name, value }) => [name, value]), [["buckets", "2"]]);
  for (const line of [11, 10, 9, 5, 4, 11]) await arrive("stepBack", "step", line);
  assert.equal(await evaluate("buckets, world.tick()"), "1, 60");
});

test("stops at the error, and goes back to a condition and to a change", async () => {
  await Promise.all([
    client.configurationSequence(),
    client.launch(launch),
    client.assertStoppedLocation("exception", { path: script, line: 13 }),
  ]);
  assert.match((await client.exceptionInfoRequest({ threadId })).body.description, /attempt to index a nil value/);
  await setBreakpoints({ line: 5, condition: "litres == 70" });
  const [frame] = await arrive("reverseContinue", "breakpoint", 5);
  assert.equal((await variables(frame, "World")).find(({ name }) => name === "tick").value, "420");

  const { variablesReference } = (await variables(frame, "Globals")).find(({ name }) => name === "data");
  const { dataId } = (await client.dataBreakpointInfoRequest({ variablesReference, name: "water" })).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  const [writer] = await arrive("reverseContinue", "data breakpoint", 5);
  assert.equal(await evaluate("litres, data.water", writer), "60, 210");
});

test("prints log messages for the hits that are asked for", async () => {
  const configured = client.waitForEvent("initialized").then(async () => {
    await setBreakpoints({ line: 5, hitCondition: "%10", logMessage: "drew {litres}" });
    await client.configurationDoneRequest();
  });
  await Promise.all([configured, client.launch(launch), client.assertOutput("stdout", "drew 100\ndrew 200\n")]);
});

test("answers each mistake with an error, and goes on", async () => {
  await client.initializeRequest();
  await assert.rejects(client.customRequest("juggle"), /no request "juggle"/);
  await assert.rejects(client.launchRequest({ record: script }), /mission\.lua/);
  await client.launchRequest({ ...launch, at: "0:03" });
  await Promise.all([client.waitForEvent("stopped"), client.configurationDoneRequest()]);
  await assert.rejects(evaluate("(function() while true do end end)()"), /endless loop/);
  await evaluate("data.water = -1");
  assert.equal(await evaluate("data.water"), "60");
});

test("the extension knows each key of the launch configurations that `redoubt new` writes", () => {
  const [{ type, configurationAttributes }] = manifest.contributes.debuggers;
  const { configurations } = JSON.parse(fs.readFileSync(path.join(mission, ".vscode/launch.json"), "utf8"));
  assert.equal(configurations.length, 3);
  for (const configuration of configurations) {
    assert.equal(configuration.type, type);
    const strays = Object.keys(configuration).filter((key) => !(key in configurationAttributes.launch.properties));
    assert.deepEqual(strays, ["type", "request", "name"]);
  }
});
