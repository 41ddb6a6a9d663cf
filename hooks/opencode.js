// Written by `harness-lint install --agent opencode`, which also updates it.
// It passes OpenCode's events to `harness-lint hook opencode`. Without that program it does nothing.
import { spawn } from "node:child_process";

/**
 * @typedef {{ additionalContext?: string, permissionDecisionReason?: string, reason?: string }} Reply
 * @typedef {{ tool: string, sessionID: string, callID: string, args?: unknown }} ToolCall
 * @typedef {{ type: "text", text: string }} TextPart
 * @typedef {{ session: { prompt: (request: { path: { id: string }, body: { parts: TextPart[] } }) => Promise<unknown> } }} Client
 */

/**
 * @param {string} cwd
 * @param {object} event
 * @returns {Promise<Reply>}
 */
function ask(cwd, event) {
  return new Promise((resolve) => {
    const shell = process.platform === "win32"; // There, npm installs a program as a `.cmd` file.
    const child = spawn("harness-lint", ["hook", "opencode"], {
      cwd,
      shell,
      timeout: 30000,
      stdio: ["pipe", "pipe", "ignore"],
    });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.on("error", () => resolve({}));
    child.on("close", (code) => resolve(code === 0 && output ? JSON.parse(output) : {}));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ ...event, cwd }));
  });
}

/** @param {{ client: Client, directory: string }} context */
export const HarnessLint = async ({ client, directory }) => {
  /** @type {Map<string, string>} */
  const briefs = new Map();
  /** The sessions that were sent back to work, and have not stopped since. @type {Set<string>} */
  const held = new Set();
  /** @param {string} name @param {string} session @param {object} [fields] */
  const send = (name, session, fields) => ask(directory, { hook_event_name: name, session_id: session, ...fields });
  /** @param {ToolCall} call @param {unknown} args */
  const tool = (call, args) => ({ tool_name: call.tool, tool_use_id: call.callID, tool_input: args });
  /** @type {Set<string>} */
  const created = new Set();

  return {
    /** @param {{ sessionID: string }} input */
    "chat.message": async ({ sessionID }) => {
      if (briefs.has(sessionID)) {
        await send("UserPromptSubmit", sessionID);
      } else {
        const reply = await send("SessionStart", sessionID, { source: created.has(sessionID) ? "startup" : "resume" });
        briefs.set(sessionID, reply.additionalContext ?? "");
      }
    },
    /** @param {{ sessionID?: string }} input @param {{ system: string[] }} output */
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const brief = briefs.get(sessionID ?? "");
      if (brief) output.system.push(brief);
    },
    /** @param {ToolCall} call @param {{ args: unknown }} output */
    "tool.execute.before": async (call, output) => {
      const reply = await send("PreToolUse", call.sessionID, tool(call, output.args));
      if (reply.permissionDecisionReason) throw new Error(reply.permissionDecisionReason);
    },
    /** @param {ToolCall} call @param {{ output?: string }} output */
    "tool.execute.after": async (call, output) => {
      const reply = await send("PostToolUse", call.sessionID, tool(call, call.args));
      if (reply.additionalContext) output.output = `${output.output ?? ""}\n\n${reply.additionalContext}`;
    },
    /** @param {{ event: { type: string, properties: { sessionID: string, info: { id: string } } } }} input */
    event: async ({ event }) => {
      if (event.type === "session.created") created.add(event.properties.info.id);
      // An error, or an interruption by the user, is no moment to send the agent back.
      if (event.type === "session.error") held.add(event.properties.sessionID);
      if (event.type !== "session.idle") return;
      const id = event.properties.sessionID;
      const { reason } = await send("Stop", id, { stop_hook_active: held.delete(id) });
      if (reason) {
        held.add(id);
        await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
      }
    },
  };
};
