/** The Archive view: forgotten memories, each one click from coming back. */

import * as vscode from "vscode";
import type { Backend, Backends } from "../backends";
import { listMemories } from "../protocol";
import { memoryRow } from "./rows";
import { byFolder, following, paged, type Row, View } from "./view";

export function registerArchive(backends: Backends): vscode.Disposable {
  const view = new View("brain.archive", (limit) => byFolder(backends, archivedRows, limit));
  return vscode.Disposable.from(view, following(view.refresh, backends.onDidChange));
}

async function archivedRows(backend: Backend, limit: number): Promise<Row[]> {
  const page = await backend.client.sendRequest(listMemories, { archived: true, limit });
  return paged(page, (memory) => ({ ...memoryRow(backend, memory), description: "" }));
}
