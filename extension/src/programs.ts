/** Finding and running other programs. */

import { spawn } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import which from "which";

export interface RunOptions {
  cwd: string;
  signal: AbortSignal;
  onLine: (line: string) => void;
}

/** Also looks where uv and pipx install, which a desktop session's PATH often lacks. */
export async function findProgram(name: string): Promise<string | undefined> {
  const folders = [process.env.PATH, path.join(homedir(), ".local", "bin")].filter(Boolean);
  // Node cannot start the batch files that Windows would also take for programs.
  return (await which(name, { nothrow: true, path: folders.join(path.delimiter), pathExt: ".EXE" })) ?? undefined;
}

/** Settles only once the program has ended, even when cancelled. Fails with its last line. */
export async function run(program: string, args: string[], options: RunOptions): Promise<void> {
  const { cwd, signal, onLine } = options;
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd, signal, windowsHide: true, stdio: ["ignore", "pipe", "pipe"] });
  let lastWords = "failed without a message";
  child.on("error", (error) => (lastWords = error.message));
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      if (!line.trim()) return;
      lastWords = line.trim();
      onLine(lastWords);
    });
  }
  const status = await new Promise((resolve) => child.on("close", resolve));
  signal.throwIfAborted();
  if (status !== 0) throw new Error(`${path.basename(program)}: ${lastWords}`);
}
