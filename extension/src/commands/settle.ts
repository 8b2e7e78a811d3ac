/** One click on one memory: open, approve, confirm, anchor, keep, pin, forget, restore. */

import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import type { Backend, Backends } from "../backends";
import { inform, withoutIcons } from "../presentation";
import {
  type AnchorChange,
  anchorChoices,
  getMemory,
  keepGuard,
  keepMemory,
  liftGuard,
  pinMemory,
  undoAnchors,
  undoForget,
} from "../protocol";
import { backendOf, reportNotices, rowCommand, type Target } from "./command";
import { whichMemory } from "./search";

const { t } = vscode.l10n;

type Action = (backend: Backend, target: Target) => Promise<unknown>;

interface Outcome {
  message: string;
  undo?: AnchorChange;
}

export function registerSettling(backends: Backends): vscode.Disposable {
  const actions: Record<string, Action> = {
    "brain.open": open,
    "brain.approve": served("brain.approve"),
    "brain.confirm": served("brain.confirm"),
    "brain.restore": served("brain.restore"),
    "brain.reanchor": reanchor,
    "brain.unanchor": unanchor,
    "brain.forget": forget,
    "brain.dismiss": served("brain.forget"),
    "brain.keep": ({ client }, { name }) => client.sendRequest(keepMemory, { name }),
    "brain.keepGuard": ({ client }, { name }) => client.sendRequest(keepGuard, { name }),
    "brain.liftGuard": async ({ client }, { name, uri }) => {
      reportNotices(await client.sendRequest(liftGuard, { name, uri }));
    },
    "brain.pin": pin(true),
    "brain.unpin": pin(false),
  };
  return vscode.Disposable.from(
    ...Object.entries(actions).map(([id, action]) =>
      rowCommand(id, async (argument) => {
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
    const { message, undo } = await execute(backend, id, target);
    if (!undo) void inform(message);
    else if (await inform(message, t("Undo"))) reportNotices(await backend.client.sendRequest(undoAnchors, undo));
  };
}

async function execute({ client }: Backend, id: string, target: Target): Promise<Outcome> {
  const params = { command: id, arguments: [target] };
  return (await client.sendRequest(ExecuteCommandRequest.type, params)) as Outcome;
}

function pin(pinned: boolean): Action {
  return async ({ client }, { name, uri }) => {
    reportNotices(await client.sendRequest(pinMemory, { name, uri, pinned }));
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

async function unanchor(backend: Backend, target: Target): Promise<void> {
  const anchor = target.anchor ?? (await pickOwnAnchor(backend, target));
  if (anchor) await served("brain.unanchor")(backend, { ...target, anchor });
}

/** Offers the code in the active editor or, if that holds a memory, in one beside it. */
async function pickAnchor({ client }: Backend): Promise<string | undefined> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  for (const editor of new Set([activeTextEditor, ...visibleTextEditors])) {
    if (editor?.document.uri.scheme !== "file") continue;
    const { document } = editor;
    const choices = await client.sendRequest(anchorChoices, { uri: document.uri.toString() });
    if (choices.length === 0) continue;
    const anchor = await pick(choices, t("Which code is the memory about?"));
    // An anchor is checked against the file on disk.
    return anchor && (!document.isDirty || (await document.save())) ? anchor : undefined;
  }
  throw new Error(t("First open the project file that it is about."));
}

async function pickOwnAnchor({ client }: Backend, { name }: Target): Promise<string | undefined> {
  const anchors = (await client.sendRequest(getMemory, { name }))?.anchors ?? [];
  return pick(anchors.map((anchor) => ({ anchor })), t("Which anchor should be removed?"));
}

async function pick(choices: { anchor: string; kind?: string }[], placeHolder: string): Promise<string | undefined> {
  const items = choices.map(({ anchor, kind }) => ({ label: withoutIcons(anchor), description: kind, anchor }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.anchor;
}
