import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { Backends } from "../src/backends";
import { registerMcp } from "../src/mcp";
import { calls, EventEmitter, fileChanged, workspace } from "./editor";

async function openFolders(context: TestContext, ...names: string[]) {
  delete process.env.BRAIN_HOME;
  calls.length = 0;
  const route = { wanted: true, files: ["/project/.cursor/mcp.json"] };
  const client = {
    sendRequest: (_: unknown, { host }: { host: string }) =>
      Promise.resolve(host === "cursor" ? { ...route } : undefined),
  };
  const folders = names.map((name, index) => ({ name, index, uri: { fsPath: `/${name}` } }));
  workspace.workspaceFolders = folders;
  const changed = new EventEmitter();
  const backends = {
    running: folders.map((folder) => ({ folder, client, command: "/my tools/brain" })),
    storage: { fsPath: "/profile/globalStorage/brain" },
    onDidChange: changed.event,
  };
  const registration = registerMcp(backends as unknown as Backends);
  context.after(() => void registration.dispose());
  await changed.fire();
  return { route, backends, changed, registration };
}

function server(name: string, project: string) {
  const args = ["mcp", "--tools", "core", "--project", project];
  return { name, server: { command: "/my tools/brain", args, env: {} } };
}

void test("Cursor gets one stdio server, however often the store changes", async (context) => {
  const { changed } = await openFolders(context, "shop");
  await changed.fire();
  assert.deepEqual(calls, [server("brain", "/shop")]);
});

void test("folders with like names get servers of their own", async (context) => {
  await openFolders(context, "web app", "web-app", "店");
  assert.deepEqual(calls, [
    server("brain-1-web-app", "/web app"),
    server("brain-2-web-app", "/web-app"),
    server("brain-3", "/店"),
  ]);
});

void test("the server stands down while a config file names it", async (context) => {
  const { route } = await openFolders(context, "shop");
  for (const wanted of [false, true]) {
    route.wanted = wanted;
    await fileChanged.fire();
  }
  assert.deepEqual(calls, [server("brain", "/shop"), { removed: "brain" }, server("brain", "/shop")]);
});

void test("the server goes with its backend", async (context) => {
  const { backends, changed } = await openFolders(context, "shop");
  backends.running = [];
  await changed.fire();
  assert.deepEqual(calls.at(-1), { removed: "brain" });
});

void test("the server goes with the extension, even during a review", async (context) => {
  const { registration, changed } = await openFolders(context, "shop");
  const review = changed.fire();
  registration.dispose();
  await review;
  assert.deepEqual(calls.at(-1), { removed: "brain" });
});
