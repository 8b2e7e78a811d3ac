/** One click on one memory: open, approve, confirm, re-anchor, keep, pin, forget, restore. */

import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import type { Backend, Backends } from "../backends";
import { inform, withoutIcons } from "../presentation";
import { anchorChoices, getMemory, keepMemory, pinMemory, undoForget } from "../protocol";
import { backendOf, command, reportNotices, type Target } from "./command";
import { whichMemory } from "./search";

const { t } = vscode.l10n;

type Action = (backend: Backend, target: Target) => Promise<unknown>;

export function registerSettling(backends: Backends): vscode.Disposable {
  const actions: Record<string, Action> = {
    "brain.open": open,
    "brain.approve": served("brain.approve"),
    "brain.confirm": served("brain.confirm"),
    "brain.restore": served("brain.restore"),
    "brain.reanchor": reanchor,
    "brain.forget": forget,
    "brain.keep": ({ client }, { name }) => client.sendRequest(keepMemory, { name }),
    "brain.pin": pin(true),
    "brain.unpin": pin(false),
  };
  return vscode.Disposable.from(
    ...Object.entries(actions).map(([id, action]) =>
      command(id, async (argument) => {
        const target = await whichMemory(backends, argument, t("Which memory?"));
        if (target) await action(backendOf(backends, target), target);
      }),
    ),
  );
}

async function open({ client }: Backend, { name, uri }: Target): Promise<void> {
  const file = uri ?? (await client.sendRequest(getMemory, { name }))?.uri;
  if (!file) throw new Error(t("No memory is named {0}.", name));
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(file));
}

/** An action that every editor gets, as a standard `workspace/executeCommand`. */
function served(id: string): Action {
  return async (backend, target) => {
    void inform(await execute(backend, id, target));
  };
}

async function execute({ client }: Backend, id: string, target: Target): Promise<string> {
  const params = { command: id, arguments: [target] };
  const result = (await client.sendRequest(ExecuteCommandRequest.type, params)) as { message: string };
  return result.message;
}

function pin(pinned: boolean): Action {
  return async ({ client }, { name }) => {
    reportNotices(await client.sendRequest(pinMemory, { name, pinned }));
  };
}

async function forget(backend: Backend, target: Target): Promise<void> {
  const memory = await backend.client.sendRequest(getMemory, { name: target.name });
  await execute(backend, "brain.forget", target);
  if (memory && (await inform(t("Forgot “{0}”.", memory.headline), t("Undo")))) {
    const { name, status } = memory;
    reportNotices(await backend.client.sendRequest(undoForget, { name, status }));
  }
}

async function reanchor(backend: Backend, target: Target): Promise<void> {
  const to = target.to ?? (await pickAnchor(backend));
  if (to) await served("brain.reanchor")(backend, { ...target, to });
}

async function pickAnchor({ client }: Backend): Promise<string | undefined> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  const choices = uri ? await client.sendRequest(anchorChoices, { uri }) : [];
  if (choices.length === 0) throw new Error(t("First open the project file that it is about."));
  const items = choices.map(({ anchor, kind }) => ({
    label: withoutIcons(anchor),
    description: kind,
    anchor,
  }));
  const placeHolder = t("Which code is the memory about?");
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.anchor;
}
