/** Sync: the editor's `brain sync`. */

import * as vscode from "vscode";
import type { Backends } from "../backends";
import { formatNumber, inform, warn } from "../presentation";
import { getSyncStatus, type Synced, syncNow } from "../protocol";
import { chooseBackend, command } from "./command";

const { t } = vscode.l10n;

export function registerSync(backends: Backends): vscode.Disposable {
  return command("brain.sync", async () => {
    const backend = await chooseBackend(backends);
    if (!backend) return;
    const { isTeam, stores } = await backend.client.sendRequest(getSyncStatus, {});
    const sync = async (params: { url?: string }) => {
      const synced = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: t("Syncing memories…") },
        () => backend.client.sendRequest(syncNow, params),
      );
      void report(synced);
    };

    if (stores.length > 0) await sync({});
    if (isTeam) {
      void inform(t("A team's memories travel with the project's own git pull and git push."));
    } else if (stores.every((store) => store.personal)) {
      const url = await askForRemote();
      if (url) await sync({ url });
    }
  });
}

async function askForRemote(): Promise<string | undefined> {
  const url = await vscode.window.showInputBox({
    title: t("Sync This Project's Memories"),
    prompt: t("The URL or path of a git repository just for them. It may be empty, or hold another machine's memories."),
    ignoreFocusOut: true,
  });
  return url?.trim();
}

async function report({ received, conflicts, held }: Synced): Promise<void> {
  if (held.length > 0) void warn(t("Not sent, because of what looks like a secret: {0}", held.join(", ")));
  if (conflicts.length === 0) {
    void inform(received > 0 ? t("Synced. Memories changed here: {0}", formatNumber(received)) : t("Synced. Nothing new came in."));
    return;
  }
  const message = t("Synced. Both sides changed the same text, so the other version was kept: {0}", conflicts.join(", "));
  if (await warn(message, t("Open Review"))) await vscode.commands.executeCommand("brain.review.focus");
}
