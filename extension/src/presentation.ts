/** How memories look, wherever they are listed. */

import * as vscode from "vscode";
import type { Kind } from "./protocol";

export const KINDS: Record<Kind, { label: string; icon: vscode.ThemeIcon }> = {
  knowledge: { label: "Knowledge", icon: new vscode.ThemeIcon("book") },
  config: { label: "Settings", icon: new vscode.ThemeIcon("settings-gear") },
  dont: { label: "Don'ts", icon: new vscode.ThemeIcon("circle-slash") },
  decision: { label: "Decisions", icon: new vscode.ThemeIcon("law") },
  log: { label: "Logs", icon: new vscode.ThemeIcon("history") },
  snippet: { label: "Snippets", icon: new vscode.ThemeIcon("code") },
};

/** A quick pick would draw the shell's `$(watch)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
