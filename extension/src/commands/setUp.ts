/** Set Up This Workspace: the editor's `brain init`. */

import * as vscode from "vscode";
import type { Backend, Backends } from "../backends";
import { inform, showError, warn } from "../presentation";
import { importRules, listAgents, setUp } from "../protocol";
import { chooseBackend, command } from "./command";

const { t } = vscode.l10n;

export function registerSetUp(backends: Backends): vscode.Disposable {
  return command("brain.setUp", async () => {
    const backend = await chooseBackend(backends);
    if (backend) await setUpFolder(backend);
  });
}

/** Resolves to false if the user backs out. */
export async function setUpFolder({ client, folder }: Backend): Promise<boolean> {
  const known = await client.sendRequest(listAgents, {});
  const agents = known.map(({ name, title, found, everywhere }) => ({
    label: title,
    description: everywhere ? t("connected in all your projects") : found ? t("found on this machine") : "",
    picked: found,
    name,
  }));
  const allProjects = {
    label: t("Connect them in all my projects"),
    detail: t("Adds to your own settings of each agent. Every clone and worktree that has memories just works."),
  };
  const chosen = await vscode.window.showQuickPick<vscode.QuickPickItem>(
    [...agents, { label: "", kind: vscode.QuickPickItemKind.Separator }, allProjects],
    {
      title: t("Set Up Brain in {0}", folder.name),
      placeHolder: t("Which agents should learn and recall here?"),
      canPickMany: true,
    },
  );
  if (!chosen) return false;
  const names = agents.filter((agent) => chosen.includes(agent)).map(({ name }) => name);

  const { skipped, nextSteps, ruleFiles } = await vscode.window.withProgress(
    { location: { viewId: "brain.memories" } },
    () => client.sendRequest(setUp, { agents: names, everywhere: chosen.includes(allProjects) }),
  );
  for (const reason of skipped) void warn(t("Left untouched: {0}", reason));
  // Without a button, a notification shows only its first line.
  void inform([t("Brain is set up."), ...nextSteps].join(" "), ...(nextSteps.length > 0 ? [t("Got It")] : []));
  if (ruleFiles) offerImport(client, ruleFiles).catch(showError);
  return true;
}

async function offerImport(client: Backend["client"], files: string): Promise<void> {
  const question = t("Import the rules in {0} as memories? The files stay as they are.", files);
  if (!(await inform(question, t("Import")))) return;
  const { imported, toReview, problems } = await vscode.window.withProgress(
    { location: { viewId: "brain.memories" } },
    () => client.sendRequest(importRules, {}),
  );
  for (const problem of problems) void warn(problem);
  const waiting = toReview ? [t("Waiting for your review: {0}.", toReview)] : [];
  void inform([t("Memories imported: {0}.", imported), ...waiting].join(" "));
}
