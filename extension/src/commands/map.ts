/** Show Map: around the memory that was clicked, or else of a whole folder. */

import type * as vscode from "vscode";
import type { Backends } from "../backends";
import { showMap } from "../map";
import { backendOf, chooseBackend, command, targetIn } from "./command";

export function registerMap(backends: Backends, context: vscode.ExtensionContext): vscode.Disposable {
  return command("brain.map", async (argument) => {
    const target = targetIn(argument);
    const backend = target ? backendOf(backends, target) : await chooseBackend(backends);
    if (backend) showMap(context, backend, target?.name);
  });
}
