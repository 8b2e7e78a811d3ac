/** Starts the backends and registers the features. All memory logic is in the backend. */

import * as vscode from "vscode";
import { Backends } from "./backends";
import { showSearch } from "./search";
import { registerTree } from "./tree";

let active: Backends | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Brain", { log: true });
  const backends = new Backends(log);
  active = backends;

  context.subscriptions.push(
    log,
    registerTree(backends),
    vscode.commands.registerCommand("brain.search", () => {
      showSearch(backends);
    }),
    vscode.commands.registerCommand("brain.restart", () => backends.restart()),
    vscode.commands.registerCommand("brain.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => backends.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("brain.path")) void backends.restart();
    }),
  );
  void backends.restart();
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}
