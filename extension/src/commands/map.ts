/** Show Map: around the memory that was clicked or is open, or else a folder's newest. */

import type * as vscode from "vscode";
import type { Backends } from "../backends";
import { showMap } from "../map";
import { backendOf, chooseBackend, command } from "./command";
import { memoryAtHand } from "./search";

export function registerMap(backends: Backends, context: vscode.ExtensionContext): vscode.Disposable {
  return command("brain.map", async (argument) => {
    const target = await memoryAtHand(backends, argument);
    const backend = target ? backendOf(backends, target) : await chooseBackend(backends);
    if (backend) showMap(context, backend, target?.name);
  });
}
