import assert from "node:assert/strict";
import { test } from "node:test";
import type { Backend } from "../src/backends";
import { chooseHost } from "../src/mcpHosts";
import { cursor, providers, workspace } from "./editor";

void test("what VS Code stores can be started as it is, and has no token", async () => {
  delete process.env.BRAIN_HOME;
  delete cursor.mcp;
  const folder = { name: "shop", index: 0, uri: { fsPath: "/shop" } };
  workspace.workspaceFolders = [folder];
  const client = { sendRequest: () => Promise.resolve({ url: "http://127.0.0.1:4100/mcp", token: "t" }) };
  chooseHost()?.offer([{ folder, client, command: "/my tools/brain" } as unknown as Backend]);

  const [provider] = providers;
  const [listed] = provider?.provideMcpServerDefinitions() ?? [];
  assert.ok(provider && listed);
  assert.deepEqual(listed.parts, ["/my tools/brain", ["mcp", "--tools", "core", "--project", "/shop"], {}, undefined]);
  const resolved = await provider.resolveMcpServerDefinition(listed);
  assert.deepEqual(resolved.parts, ["http://127.0.0.1:4100/mcp", { Authorization: "Bearer t" }, undefined]);
});
