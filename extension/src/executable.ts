/** Finding a `brain` command that the user has named or installed. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { findProgram } from "./programs";

const DEFAULT = "brain";

export interface Lookup {
  command: string | undefined;
  /** The user chose this command, so no other may take its place. */
  isConfigured: boolean;
}

export async function findBrain(folder: vscode.WorkspaceFolder): Promise<Lookup> {
  const setting = vscode.workspace.getConfiguration("brain", folder).get("path", "").trim();
  const name = (setting || DEFAULT)
    .replace(/^~(?=[\\/])/, () => homedir())
    .replaceAll("${workspaceFolder}", () => folder.uri.fsPath);
  const isBareName = path.basename(name) === name;
  return {
    command: await findProgram(isBareName ? name : path.resolve(folder.uri.fsPath, name)),
    isConfigured: name !== DEFAULT,
  };
}
