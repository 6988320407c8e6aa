// Has VS Code run `redoubt debug` for its launch configurations of the type `redoubt`.
const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");

/**
 * @param {vscode.DebugSession} session
 * @returns {Promise<vscode.DebugAdapterExecutable>}
 */
async function createDebugAdapterDescriptor(session) {
  const program = vscode.workspace.getConfiguration("redoubt").get("path", "redoubt");
  // VS Code says nothing if the program is missing.
  await promisify(execFile)(program, ["--version"], { windowsHide: true }).catch(() => {
    throw new Error(`Cannot run "${program}". Give the path of the game in the setting redoubt.path.`);
  });
  return new vscode.DebugAdapterExecutable(program, ["debug"], { cwd: session.workspaceFolder?.uri.fsPath });
}

/**
 * With no launch.json, F5 debugs the latest battle.
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} given
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(folder, given) {
  if (given.request) return given;
  const name = "Debug the latest battle";
  return { ...given, type: "redoubt", request: "launch", name, mission: folder?.uri.fsPath, record: "latest" };
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {void}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("redoubt", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("redoubt", { resolveDebugConfiguration }),
  );
}

exports.activate = activate;
