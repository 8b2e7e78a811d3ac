/** What the user sees while the private environment is built, and when that fails. */

import * as vscode from "vscode";
import { Environment, NoPythonError } from "./environment";
import { messageOf } from "./presentation";

const GET_UV = "https://docs.astral.sh/uv/getting-started/installation/";

export type Installation = { command: string } | { problem: "noPython" | "stopped" };

export class Installer {
  private readonly environment: Environment;
  private attempt = new AbortController();

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environment = new Environment(context.asAbsolutePath("wheel"), context.globalStorageUri.fsPath);
  }

  /** The private `brain` command. `onInstalling` is called if there will be a wait. */
  async provide(onInstalling: () => void): Promise<Installation> {
    const { environment } = this;
    this.attempt = new AbortController();
    try {
      if (!(await environment.isCurrent())) {
        onInstalling();
        await this.installWithProgress();
      }
    } catch (error) {
      this.log.error(`Installing: ${messageOf(error)}`);
      if (!this.attempt.signal.aborted) void this.explain(error);
      // After a failed update, as on a train, the last version is better than none.
      if (!environment.isUsable) return { problem: error instanceof NoPythonError ? "noPython" : "stopped" };
    }
    return { command: environment.command };
  }

  cancel(): void {
    this.attempt.abort();
  }

  private async installWithProgress(): Promise<void> {
    const title = vscode.l10n.t("Installing Brain");
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    await vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => {
        this.cancel();
      });
      return this.environment.install({
        signal: this.attempt.signal,
        onLine: (line) => {
          this.log.info(line);
          const name = /^(?:Collecting|Downloading) ([\w.-]+?)(?:[ =<>]|-\d|$)/.exec(line)?.[1];
          if (name) progress.report({ message: name });
        },
      });
    });
  }

  private async explain(error: unknown): Promise<void> {
    const { executeCommand } = vscode.commands;
    const [message, remedy, applyRemedy] =
      error instanceof NoPythonError
        ? [
            vscode.l10n.t("Brain needs uv, or Python 3.11 or later with its venv module. Install one, then try again."),
            vscode.l10n.t("Get uv"),
            () => vscode.env.openExternal(vscode.Uri.parse(GET_UV)),
          ]
        : [
            vscode.l10n.t("Brain could not be installed. Its log says why; the first installation needs the network."),
            vscode.l10n.t("Show Log"),
            () => executeCommand("brain.showLog"),
          ];
    const retry = vscode.l10n.t("Try Again");
    const choice = await vscode.window.showErrorMessage(message, remedy, retry);
    if (choice === remedy) await applyRemedy();
    if (choice === retry) await executeCommand("brain.restart");
  }
}
