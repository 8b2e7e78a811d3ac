/** Real uv and pip, on a wheel with no dependencies. TEST_PYTHON and TEST_UV name the programs. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { Environment, NoPythonError } from "../src/environment";

const { TEST_PYTHON = "", TEST_UV = "" } = process.env;
const WRITE_WHEEL = `
import sys, zipfile
info = "workspace_brain-1.dist-info/"
with zipfile.ZipFile("workspace_brain-1-py3-none-any.whl", "w") as wheel:
    wheel.writestr("brain.py", f"def main(): print({sys.argv[1]!r}, end='')")
    wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: workspace-brain\\nVersion: 1\\n")
    wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr(info + "entry_points.txt", "[console_scripts]\\nbrain = brain:main\\n")
    wheel.writestr(info + "RECORD", "")
`;
const quietly = { signal: new AbortController().signal, onLine: () => undefined };

/** A machine with only `programs` on its PATH. */
function machine(context: TestContext, programs: Record<string, string>) {
  const home = fs.mkdtempSync(path.join(tmpdir(), "brain 家 "));
  context.after(() => {
    fs.rmSync(home, { recursive: true });
  });
  const bin = path.join(home, "bin");
  fs.mkdirSync(bin);
  for (const [name, target] of Object.entries(programs)) fs.symlinkSync(target, path.join(bin, name));
  Object.assign(process.env, { HOME: home, PATH: bin, UV_OFFLINE: "1", PIP_NO_INDEX: "1" });

  const storage = path.join(home, "storage");
  const release = (says: string) => {
    const bundle = fs.mkdtempSync(path.join(home, "extension-"));
    execFileSync(TEST_PYTHON, ["-c", WRITE_WHEEL, says], { cwd: bundle });
    fs.writeFileSync(path.join(bundle, "constraints.txt"), "unused==1\n");
    return { bundle, environment: new Environment(bundle, storage) };
  };
  return { storage, release };
}

const outputOf = ({ command }: Environment) => execFileSync(command, { encoding: "utf8" });
const WITH_UV = { uv: TEST_UV, python3: TEST_PYTHON };

for (const [installer, programs] of Object.entries({ uv: WITH_UV, pip: { python3: TEST_PYTHON } })) {
  void test(`${installer} puts a changed wheel behind the same path`, async (context) => {
    const { release } = machine(context, programs);
    const first = release("old").environment;
    await first.install(quietly);
    assert.equal(outputOf(first), "old");

    const second = release("newer").environment;
    assert.equal(await second.isCurrent(), false);
    await second.install(quietly);
    assert.equal(await second.isCurrent(), true);
    assert.equal(outputOf(first), "newer");
  });
}

void test("of two windows, one installs and the other waits", async (context) => {
  const { environment } = machine(context, WITH_UV).release("once");
  const busy = new Set<string>();
  await Promise.all(
    ["left", "right"].map(async (window) => {
      await environment.install({ ...quietly, onLine: () => busy.add(window) });
      assert.equal(outputOf(environment), "once");
    }),
  );
  assert.equal(busy.size, 1);
});

void test("the lock of a killed window is taken over", async (context) => {
  const { storage, release } = machine(context, WITH_UV);
  const lock = path.join(storage, "python.lock");
  fs.mkdirSync(lock, { recursive: true });
  fs.utimesSync(lock, 0, 0);
  const { environment } = release("free");
  await environment.install(quietly);
  assert.equal(outputOf(environment), "free");
});

void test("a cancelled installation is not used, and can be repeated", async (context) => {
  const { environment } = machine(context, WITH_UV).release("again");
  const attempt = new AbortController();
  const onLine = () => {
    attempt.abort();
  };
  await assert.rejects(environment.install({ signal: attempt.signal, onLine }), { name: "AbortError" });
  assert.equal(environment.isUsable, false);
  await environment.install(quietly);
  assert.equal(outputOf(environment), "again");
});

void test("a failed update leaves the last version working", async (context) => {
  const { release } = machine(context, WITH_UV);
  await release("old").environment.install(quietly);
  const { bundle, environment } = release("new");
  fs.writeFileSync(path.join(bundle, "workspace_brain-1-py3-none-any.whl"), "damaged");
  await assert.rejects(environment.install(quietly), /invalid/i);
  assert.equal(await environment.isCurrent(), false);
  assert.equal(environment.isUsable, true);
  assert.equal(outputOf(environment), "old");
});

void test("an environment whose Python was removed is built again", async (context) => {
  const { environment } = machine(context, WITH_UV).release("mended");
  await environment.install(quietly);
  fs.rmSync(path.join(path.dirname(environment.command), "python"));
  assert.equal(await environment.isCurrent(), false);
  await environment.install(quietly);
  assert.equal(outputOf(environment), "mended");
});

void test("a Python that fails the check counts as none", async (context) => {
  const { environment } = machine(context, { python3: "/usr/bin/false" }).release("never");
  await assert.rejects(environment.install(quietly), NoPythonError);
});
