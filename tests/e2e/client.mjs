// Drives `harness-lint mcp` with the official client, and compares what it offers with Harness Bridge's own server.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

async function connect(command) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
  return client;
}

const [ours, theirs] = [await connect("harness-lint"), await connect("harness-bridge")];

async function call(name, args = {}, client = ours) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}

function covers(have, want) {
  assert.deepEqual(want.filter((item) => !have.includes(item)), []);
}

for (const list of [
  async (client) => (await client.listPrompts()).prompts.map((prompt) => prompt.name),
  async (client) => (await client.listResources()).resources.map((resource) => resource.uri),
  async (client) =>
    (await client.listTools()).tools.flatMap((tool) => [
      tool.name,
      ...Object.keys(tool.inputSchema.properties ?? {}).map((argument) => `${tool.name}.${argument}`),
    ]),
]) {
  covers(await list(ours), await list(theirs));
}

await call("bridge_init", { title: "Resize", goal: "Pages are slow.", installInstructionsFor: "claude-code" });
await call("bridge_checkpoint", { decisionsToAppend: ["Use WebP — smaller"], filesTouched: "- `tasks.json` — planned" });
await call("bridge_produce", { nextAction: "Edit `tasks.json`." });
assert.match(await call("bridge_consume"), /Edit `tasks.json`/);
await call("bridge_recover", { mode: "since", transcriptText: "User: Add AVIF\n", write: true });
assert.match(await call("bridge_consume"), /Add AVIF/);
assert.match((await ours.getPrompt({ name: "bridge_consumer_prompt" })).messages[0].content.text, /confirm/);

await call("vault_init", { vaultName: "Notes" });
const keys = (value, prefix = "") =>
  value && typeof value === "object"
    ? Object.entries(value).flatMap(([key, inner]) => [prefix + key, ...(Array.isArray(inner) ? [] : keys(inner, `${prefix}${key}.`))])
    : [];
for (const tool of ["bridge_status", "bridge_validate", "vault_status"]) {
  covers(keys(JSON.parse(await call(tool))), keys(JSON.parse(await call(tool, {}, theirs))));
}

await Promise.all([ours.close(), theirs.close()]);
console.log("completed");
