/** A memory's versions, each shown as the change that made it, and going back to one. */

import * as vscode from "vscode";
import type { Backend, Backends } from "../backends";
import { readOnly } from "../documents";
import { dotted, icon, inform, withoutIcons } from "../presentation";
import { listVersions, restoreVersion, type Version } from "../protocol";
import { backendOf, reportNotices, rowCommand, type Target } from "./command";
import { pickWithPreview } from "./preview";
import { whichMemory } from "./search";

const { t } = vscode.l10n;

interface Choice extends vscode.QuickPickItem {
  version: Version;
  earlier?: Version;
}

export function registerHistory(backends: Backends): vscode.Disposable {
  return rowCommand("brain.history", async (argument) => {
    const target = await whichMemory(backends, argument, t("Which memory?"));
    if (target) await showHistory(backendOf(backends, target), target);
  });
}

async function showHistory({ client }: Backend, { name, uri }: Target): Promise<void> {
  const versions = await client.sendRequest(listVersions, { name });
  if (versions.length === 0) throw new Error(t("{0} has no history yet. Run Doctor to see why.", name));

  const picker = vscode.window.createQuickPick<Choice>();
  picker.title = withoutIcons(t("History of {0}", name));
  picker.placeholder = t("Choose a version to see what changed, or to restore it");
  picker.items = versions.map((version, index) => choiceFor(version, versions[index + 1]));
  const chosen = await pickWithPreview(picker, (choice, options) => showChange(name, choice, options));
  if (!chosen) return;

  await showChange(name, chosen, {});
  const { version, commit, text } = chosen.version;
  if (!text || chosen.version === versions[0]) return;
  if (await inform(t("This is version {0} of {1}.", version, name), t("Restore This Version"))) {
    const saved = await client.sendRequest(restoreVersion, { name, uri, commit });
    reportNotices(saved);
    await vscode.window.showTextDocument(vscode.Uri.parse(saved.memory.uri));
  }
}

function choiceFor(version: Version, earlier?: Version): Choice {
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  const date = new Date(version.date).toLocaleString(vscode.env.language, style);
  return {
    label: t("Version {0}", version.version),
    description: withoutIcons(dotted([date, version.author, version.subject])),
    iconPath: icon("git-commit"),
    version,
    earlier,
  };
}

function showChange(
  name: string,
  { version, earlier, label }: Choice,
  options: vscode.TextDocumentShowOptions,
): Thenable<unknown> {
  const sides = [earlier?.text ?? "", version.text].map((text) => readOnly(`${name}.md`, text));
  return vscode.commands.executeCommand("vscode.diff", ...sides, `${name} (${label})`, options);
}
