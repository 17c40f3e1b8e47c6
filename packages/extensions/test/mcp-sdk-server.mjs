// A server on the official SDK, which speaks revision 2026-07-28. Run as a program, it serves stdio, and with the
// argument `both` the older revisions too.
import { fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const taking = (properties = {}) => ({ inputSchema: fromJsonSchema({ type: "object", properties }) });

/** Over HTTP there is one for each request, so what lasts is in `state`. */
export function sdkServer(state = {}) {
  const server = new McpServer({ name: "sdk", version: "1" }, { instructions: "Be brief." });
  server.registerTool("echo", taking({ region: { type: "string", "x-mcp-header": "Region" } }), text);
  server.registerTool("ask", taking(), ({ url, ...request }, { mcpReq }) => {
    const answer = mcpReq.inputResponses?.question;
    const question = url ? inputRequired.elicitUrl({ url, ...request }) : inputRequired.elicit(request);
    return answer ? text(answer) : inputRequired({ inputRequests: { question } });
  });
  server.registerTool("hang", taking(), async (_, { mcpReq }) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
    await mcpReq.notify({ method: "notifications/progress", params });
    await new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
    state.cancelled = true;
    return text("cancelled");
  });
  server.registerTool("state", taking(), () => text({ cancelled: state.cancelled, pid: process.pid }));
  const grow = () => server.registerTool("new", taking(), text);
  if (state.grown) grow();
  server.registerTool("grow", taking(), () => {
    state.grown = true;
    grow();
    state.announce?.();
    return text("grown");
  });
  return server;
}

if (process.argv[1] === import.meta.filename)
  serveStdio(() => sdkServer(), { legacy: process.argv[2] === "both" ? "serve" : "reject" });
