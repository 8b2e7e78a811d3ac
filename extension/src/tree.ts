/** The Memories view. A kind's memories are fetched only when it is opened. */

import * as vscode from "vscode";
import type { Backend, Backends } from "./backends";
import { KINDS, messageOf } from "./presentation";
import { type KindCount, listKinds, listMemories, type MemorySummary } from "./protocol";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** A kind with more memories than this starts closed. */
const MOST_SHOWN_AT_FIRST = 20;

interface Row extends Omit<vscode.TreeItem, "label"> {
  label: string;
  children?: () => Promise<Row[]>;
}

export function registerTree(backends: Backends): vscode.Disposable {
  return vscode.window.registerTreeDataProvider<Row>("brain.memories", {
    onDidChangeTreeData: backends.onDidChange,
    getTreeItem: (row) => Object.assign(new vscode.TreeItem(row.label), row),
    getChildren: (row) =>
      (row ? row.children?.() : topRows(backends.running))?.catch((error: unknown) => [
        errorRow(error),
      ]),
  });
}

async function topRows(backends: Backend[]): Promise<Row[]> {
  const [first] = backends;
  return first && backends.length === 1 ? kindRows(first) : backends.map(folderRow);
}

function folderRow(backend: Backend): Row {
  return {
    id: backend.folder.uri.toString(),
    label: backend.folder.name,
    iconPath: new vscode.ThemeIcon("root-folder"),
    collapsibleState: Expanded,
    children: () => kindRows(backend),
  };
}

async function kindRows(backend: Backend): Promise<Row[]> {
  const kinds = await backend.client.sendRequest(listKinds, {});
  return kinds.map((kind) => kindRow(backend, kind));
}

function kindRow({ folder, client }: Backend, { kind, count }: KindCount): Row {
  const id = `${folder.uri.toString()}#${kind}`;
  return {
    id,
    label: KINDS[kind].label,
    description: String(count),
    iconPath: KINDS[kind].icon,
    collapsibleState: count > MOST_SHOWN_AT_FIRST ? Collapsed : Expanded,
    children: async () => {
      const memories = await client.sendRequest(listMemories, { kind });
      return memories.map((memory) => memoryRow(id, memory));
    },
  };
}

function memoryRow(parentId: string, memory: MemorySummary): Row {
  return {
    id: `${parentId}/${memory.uri}`,
    label: memory.headline,
    description: memory.tags.join(", "),
    tooltip: `${memory.headline}\n${memory.name}`,
    command: { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(memory.uri)] },
  };
}

function errorRow(error: unknown): Row {
  return { label: messageOf(error), iconPath: new vscode.ThemeIcon("error") };
}
