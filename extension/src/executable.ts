/** Finding the `brain` command. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

export async function findBrain(folder: vscode.WorkspaceFolder): Promise<string | null> {
  const configured = vscode.workspace.getConfiguration("brain", folder).get("path", "").trim();
  const command = (configured || "brain")
    .replace(/^~(?=[\\/])/, () => homedir())
    .replaceAll("${workspaceFolder}", () => folder.uri.fsPath);
  const isBareName = path.basename(command) === command;
  return which(isBareName ? command : path.resolve(folder.uri.fsPath, command), { nothrow: true });
}
