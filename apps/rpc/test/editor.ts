import { spawn } from "node:child_process";
import { once } from "node:events";
import { PassThrough, Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { onTestFinished } from "vitest";
import { serveAcp } from "../src/acp/index.ts";
import { MAIN } from "./harness.ts";

export const text = (words) => ({ type: "text", text: words });

// An editor starts its agents in no folder in particular.
function spawned({ server, home, env }, args) {
  const child = spawn(process.execPath, [MAIN, "--acp", "-e", server.url, ...args], { cwd: home, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stderr.resume();
  return { stdin: child.stdin, stdout: child.stdout, exited: once(child, "close").then(([code]) => code) };
}

function served({ server, home, env }, session) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const acp = serveAcp({ input, output, version: "0", session: { endpoint: server.url, cwd: home, env, ...session } });
  onTestFinished(() => {
    acp.stop();
    return acp.finished;
  });
  return { stdin: input, stdout: output, exited: acp.finished };
}

/** The official SDK's client; with `args`, on the built pi2. `choose` answers a permission request with an option's id. */
export async function editor(rig, { args, session, choose, fillIn, clientCapabilities } = {}) {
  const { stdin, stdout, exited } = args ? spawned(rig, args) : served(rig, session);
  const chunks = [];
  stdout.on("data", (chunk) => chunks.push(chunk));
  const updates = [];
  const asked = [];
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push({ ...params.update, of: params.sessionId }))
    .onRequest("session/request_permission", async ({ params, signal }) => {
      asked.push({ ...params, signal });
      const optionId = await choose?.(params);
      return { outcome: optionId ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
    })
    .onRequest("elicitation/create", ({ params }) => fillIn(params))
    .connect(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout)));
  const initialized = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);

  return {
    ...{ agent, initialized, updates, asked, of, exited },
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
      const opened = { ...more, ...(await agent.request(method, { cwd: rig.cwd, mcpServers: [], ...more })) };
      const { sessionId } = opened;
      const prompt = async (...blocks) => {
        const prompt = blocks.map((block) => (typeof block === "string" ? text(block) : block));
        return (await agent.request("session/prompt", { sessionId, prompt })).stopReason;
      };
      return { ...opened, prompt, cancel: () => agent.notify("session/cancel", { sessionId }) };
    },
    hangUp() {
      stdin.end();
      return exited;
    },
  };
}
