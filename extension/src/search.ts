/** The Search Memories command. */

import * as vscode from "vscode";
import type { Backend, Backends } from "./backends";
import { KINDS, messageOf, withoutIcons } from "./presentation";
import { searchMemories } from "./protocol";

interface Choice extends vscode.QuickPickItem {
  uri?: vscode.Uri;
}

export function showSearch(backends: Backends): void {
  const picker = vscode.window.createQuickPick<Choice>();
  picker.placeholder = "Search memories by words or by meaning";
  // Without this, VS Code moves labels that contain the typed letters above better matches.
  Object.assign(picker, { matchOnLabel: false, sortByLabel: false });

  let closed = false;
  const update = async (query: string) => {
    picker.busy = true;
    const choices = await choicesFor(query, backends.running);
    if (!closed && query === picker.value) {
      picker.items = choices;
      picker.busy = false;
    }
  };

  picker.onDidChangeValue(update);
  picker.onDidAccept(() => {
    const uri = picker.selectedItems[0]?.uri;
    if (uri) {
      picker.hide();
      void vscode.commands.executeCommand("vscode.open", uri);
    }
  });
  picker.onDidHide(() => {
    closed = true;
    picker.dispose();
  });
  picker.show();
  void update("");
}

async function choicesFor(query: string, backends: Backend[]): Promise<Choice[]> {
  if (backends.length === 0) {
    return [notice("Brain is not running. The Brain view says why.")];
  }
  const groups = await Promise.all(
    backends.map(async (backend) => {
      const choices = await searchFolder(backend, query);
      const heading = { label: backend.folder.name, kind: vscode.QuickPickItemKind.Separator };
      return backends.length > 1 && choices.length > 0 ? [heading, ...choices] : choices;
    }),
  );
  const choices = groups.flat();
  return choices.length > 0 ? choices : [notice("No memories found")];
}

async function searchFolder({ client }: Backend, query: string): Promise<Choice[]> {
  try {
    const memories = await client.sendRequest(searchMemories, { query });
    return memories.map((memory) => ({
      label: withoutIcons(memory.headline),
      description: withoutIcons(memory.tags.join(", ")),
      iconPath: KINDS[memory.kind].icon,
      uri: vscode.Uri.parse(memory.uri),
      alwaysShow: true,
    }));
  } catch (error) {
    return [notice(messageOf(error))];
  }
}

function notice(text: string): Choice {
  return { label: withoutIcons(text), alwaysShow: true };
}
