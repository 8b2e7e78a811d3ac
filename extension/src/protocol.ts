/** What Brain adds to LSP. The other side is backend/brain/frontends/lsp/protocol.py. */

import { NotificationType, RequestType } from "vscode-languageclient/node";

export type Kind = "knowledge" | "config" | "dont" | "decision" | "log" | "snippet";

export interface KindCount {
  kind: Kind;
  count: number;
}

export interface MemorySummary {
  name: string;
  headline: string;
  kind: Kind;
  tags: string[];
  uri: string;
}

export const listKinds = new RequestType<object, KindCount[], void>("brain/kinds");
export const listMemories = new RequestType<{ kind: Kind }, MemorySummary[], void>("brain/memories");
export const searchMemories = new RequestType<{ query: string }, MemorySummary[], void>("brain/search");
export const storeChanged = new NotificationType<object>("brain/storeChanged");
