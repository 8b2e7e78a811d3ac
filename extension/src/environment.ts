/**
 * A private Python environment, built from the wheel that the extension carries.
 *
 * It is updated in place, because the hooks' launcher records the path of its interpreter.
 */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { withLock } from "./lock";
import { findProgram, run, type RunOptions } from "./programs";

const ON_WINDOWS = process.platform === "win32";
const CONSTRAINTS = "constraints.txt";
// The `py` launcher comes first for Windows, where `python3` may only advertise the Store.
const PYTHONS = [...(ON_WINDOWS ? ["py"] : []), "python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];
// Debian ships a Python without ensurepip, which cannot make an environment.
const IS_SUITABLE = "import sys, ensurepip; sys.exit(sys.version_info < (3, 11))";

export class NoPythonError extends Error {}

type Run = (program: string, ...args: string[]) => Promise<void>;

export class Environment {
  readonly command: string;
  private readonly root: string;
  private readonly python: string;
  private readonly stamp: string;

  /** `bundle` holds the wheel and its constraints. `storage` outlives the extension's updates. */
  constructor(
    private readonly bundle: string,
    private readonly storage: string,
  ) {
    this.root = path.join(storage, "python");
    const program = (name: string) =>
      path.join(this.root, ON_WINDOWS ? `Scripts/${name}.exe` : `bin/${name}`);
    this.command = program("brain");
    this.python = program("python");
    this.stamp = path.join(this.root, "installed.sha256");
  }

  /** Whether some version was installed to the end, and its interpreter is still there. */
  get isUsable(): boolean {
    return [this.stamp, this.command, this.python].every((file) => existsSync(file));
  }

  async isCurrent(): Promise<boolean> {
    const installed = await readFile(this.stamp, "utf8").catch(() => "");
    return this.isUsable && installed === (await this.fingerprint());
  }

  async install({ signal, onLine }: Omit<RunOptions, "cwd">): Promise<void> {
    // Away from the workspace, whose files could configure the installer or shadow its modules.
    const inBundle: Run = (program, ...args) => run(program, args, { cwd: this.bundle, signal, onLine });
    await mkdir(this.storage, { recursive: true });
    await withLock(`${this.root}.lock`, signal, async () => {
      if (await this.isCurrent()) return; // Another window got there first.
      const uv = await findProgram("uv");
      if (uv === undefined) {
        await this.installWithPip(inBundle);
      } else {
        await this.installWithUv(uv, inBundle).catch(async (failure: unknown) => {
          // A company's package mirror is often known to pip alone.
          await this.installWithPip(inBundle).catch((error: unknown) => {
            throw error instanceof NoPythonError ? failure : error;
          });
        });
      }
      await writeFile(this.stamp, await this.fingerprint());
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw error;
    });
  }

  private async installWithUv(uv: string, run: Run): Promise<void> {
    if (!this.isUsable) {
      await rm(this.root, { recursive: true, force: true });
      await run(uv, "venv", "--no-project", "--python", ">=3.11", this.root);
    }
    const options = ["--python", this.python, "--compile-bytecode", "--reinstall-package", "workspace-brain"];
    await run(uv, "pip", "install", ...options, "--constraint", CONSTRAINTS, await this.wheel());
  }

  private async installWithPip(run: Run): Promise<void> {
    if (this.isUsable) {
      await run(this.python, "-I", "-m", "ensurepip"); // uv makes environments without pip.
    } else {
      const python = await findPython(run);
      await run(python, "-I", "-m", "venv", "--clear", this.root);
    }
    const install = ["-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"];
    const isUpdate = this.isUsable;
    const wheel = await this.wheel();
    await run(this.python, ...install, "--constraint", CONSTRAINTS, wheel);
    // pip skips a changed wheel that has kept its version number.
    if (isUpdate) await run(this.python, ...install, "--force-reinstall", "--no-deps", wheel);
  }

  private async wheel(): Promise<string> {
    const names = await readdir(this.bundle).catch(() => []);
    const wheel = names.find((name) => name.endsWith(".whl"));
    if (wheel === undefined) throw new Error(`there is no wheel in ${this.bundle}`);
    return wheel;
  }

  private async fingerprint(): Promise<string> {
    const hash = createHash("sha256");
    for (const name of [await this.wheel(), CONSTRAINTS]) {
      hash.update(await readFile(path.join(this.bundle, name)));
    }
    return hash.digest("hex");
  }
}

async function findPython(run: Run): Promise<string> {
  for (const name of PYTHONS) {
    const python = await findProgram(name);
    if (python && (await run(python, "-I", "-c", IS_SUITABLE).then(() => true, () => false))) return python;
  }
  throw new NoPythonError("found neither uv nor Python 3.11 or later with its venv module");
}
