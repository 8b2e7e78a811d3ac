/** One `brain lsp` process for each workspace folder. */

import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { findBrain } from "./executable";
import { messageOf } from "./presentation";
import { storeChanged } from "./protocol";

export interface Backend {
  folder: vscode.WorkspaceFolder;
  client: LanguageClient;
}

export class Backends {
  private started: Backend[] = [];
  private commandIsMissing = false;
  private lastTransition = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<void>();

  /** Fires when a store changes, and when a backend starts or stops. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly log: vscode.LogOutputChannel) {}

  get running(): Backend[] {
    return this.started.filter(({ client }) => client.state === State.Running);
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stopAll();
      const folders = vscode.workspace.workspaceFolders ?? [];
      for (const folder of folders) {
        await this.start(folder);
      }
      this.announce();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.stopAll());
  }

  /** Overlapping restarts would leave processes that nobody owns. */
  private inTurn(transition: () => Promise<void>): Promise<void> {
    this.lastTransition = this.lastTransition.then(transition).catch((error: unknown) => {
      this.log.error(messageOf(error));
    });
    return this.lastTransition;
  }

  private async start(folder: vscode.WorkspaceFolder): Promise<void> {
    const command = await findBrain(folder);
    if (command === null) {
      this.commandIsMissing = true;
      this.log.error(`${folder.name}: the brain command was not found; set brain.path`);
      return;
    }
    this.log.info(`${folder.name}: starting ${command} lsp`);
    const client = createClient(command, folder, this.log);
    const announce = () => {
      this.announce();
    };
    client.onNotification(storeChanged, announce);
    client.onDidChangeState(announce);
    this.started.push({ folder, client });
    await client.start().catch((error: unknown) => {
      this.log.error(`${folder.name}: ${messageOf(error)}`);
    });
  }

  private async stopAll(): Promise<void> {
    const stopping = this.started;
    this.started = [];
    this.commandIsMissing = false;
    await Promise.allSettled(stopping.map(({ client }) => client.dispose()));
  }

  private announce(): void {
    void vscode.commands.executeCommand("setContext", "brain.state", this.state());
    this.changed.fire();
  }

  /** Chooses what an empty view says: see `viewsWelcome` in package.json. */
  private state(): "running" | "missing" | "starting" | "stopped" {
    if (this.running.length > 0) return "running";
    if (this.commandIsMissing) return "missing";
    const states = this.started.map(({ client }) => client.state);
    return states.length === 0 || states.includes(State.Starting) ? "starting" : "stopped";
  }
}

function createClient(
  command: string,
  folder: vscode.WorkspaceFolder,
  log: vscode.LogOutputChannel,
): LanguageClient {
  const pattern = { baseUri: folder.uri.toString(), pattern: "**/*" };
  return new LanguageClient(
    "brain",
    "Brain",
    { command, args: ["lsp"], options: { cwd: folder.uri.fsPath } },
    {
      workspaceFolder: folder,
      documentSelector: [{ scheme: "file", pattern }],
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        // Where workspace folders nest, only the innermost one answers.
        provideHover: (document, position, token, next) =>
          vscode.workspace.getWorkspaceFolder(document.uri)?.index === folder.index
            ? next(document, position, token)
            : null,
      },
    },
  );
}
