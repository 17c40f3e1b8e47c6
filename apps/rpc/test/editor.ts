import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { onTestFinished } from "vitest";
import { MAIN } from "./harness.ts";

export const text = (words) => ({ type: "text", text: words });

/** The official SDK's client, on the built pi2. `choose` answers a permission request with an option's id. */
export async function editor({ server, home, cwd, env }, { args = [], choose, clientCapabilities } = {}) {
  // An editor starts its agents in no folder in particular.
  const child = spawn(process.execPath, [MAIN, "--acp", "-e", server.url, ...args], { cwd: home, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stderr.resume();
  const exited = once(child, "close").then(([code]) => code);
  const chunks = [];
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  const updates = [];
  const asked = [];
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push({ ...params.update, of: params.sessionId }))
    .onRequest("session/request_permission", async ({ params, signal }) => {
      asked.push({ ...params, signal });
      const optionId = await choose?.(params);
      return { outcome: optionId ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const initialized = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);

  return {
    ...{ agent, child, initialized, updates, asked, of, exited },
    written: () => Buffer.concat(chunks).toString(),
    said: (kind = "agent_message_chunk") =>
      of(kind)
        .map(({ content }) => content.text)
        .join(""),
    /** Each call as the editor would show it now. */
    calls: () =>
      of("tool_call").map((call) =>
        Object.assign({}, call, ...of("tool_call_update").filter(({ toolCallId }) => toolCallId === call.toolCallId)),
      ),
    async open(more = {}, method = "session/new") {
      const opened = { ...more, ...(await agent.request(method, { cwd, mcpServers: [], ...more })) };
      const { sessionId } = opened;
      const prompt = async (...blocks) => {
        const prompt = blocks.map((block) => (typeof block === "string" ? text(block) : block));
        return (await agent.request("session/prompt", { sessionId, prompt })).stopReason;
      };
      return { ...opened, prompt, cancel: () => agent.notify("session/cancel", { sessionId }) };
    },
    hangUp() {
      child.stdin.end();
      return exited;
    },
  };
}
