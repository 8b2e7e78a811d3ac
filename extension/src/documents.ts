/** Read-only documents made from a text: old versions, the briefing, the doctor's report. */

import * as vscode from "vscode";

const SCHEME = "brain";

const texts = new Map<string, string>();
let serial = 0;

export function registerDocuments(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => texts.get(uri.query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === SCHEME) texts.delete(uri.query);
    }),
  );
}

/** The file name's extension chooses the highlighting. */
export function readOnly(fileName: string, text: string): vscode.Uri {
  const query = `${String(Date.now())}-${String(serial++)}`;
  texts.set(query, text);
  return vscode.Uri.from({ scheme: SCHEME, path: fileName, query });
}
