// A front end: one session that any number of people share over a Unix socket.
// Run: node dist/socket-chat.js http://localhost:11434/v1 ./chat.sock, then in each terminal: nc -U ./chat.sock
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { LiveSession } from "@pi2/host";
import { type Command, type SessionEvent, stripEscapes } from "@pi2/sdk";

const [endpoint, path = "chat.sock"] = process.argv.slice(2);
const session = await new LiveSession({ endpoint, askByEvents: true, ceiling: "normal" }).open();
/** Where the latest turn began, so that whoever comes late sees all of it. */
let turnStart = session.lastEventId;
session.on(({ type }) => {
  if (type === "turn_start") turnStart = session.lastEventId - 1;
});

function textOf(event: SessionEvent): string {
  switch (event.type) {
    case "message":
      return event.injected || !event.text ? "" : `${event.role}: ${event.text}\n`;
    case "tool_start":
      return `[${event.name}]\n`;
    case "permission_request":
      return `${event.prompt}\nAllow? (yes or no)\n`;
    case "question":
      return `${event.prompt} (${event.options.join(", ")})\n`;
    case "turn_complete":
      return `[${event.reason ?? event.outcome}]\n`;
    default:
      return "";
  }
}

/** A line answers the oldest open question. Otherwise it steers the turn, or starts one. */
function commandOf(line: string): Command {
  const [question] = session.questions;
  if (line === "/stop") return { type: "abort" };
  if (question?.type === "permission_request") return { type: "permission", decision: line === "yes" ? "yes" : "no" };
  return question ? { type: "answer", choice: line } : { type: "steer", text: line };
}

async function serve(socket: Socket): Promise<void> {
  const left = new AbortController();
  socket.on("close", () => left.abort()).on("error", () => {});
  // With no signal, a turn goes on when its client leaves.
  createInterface({ input: socket })
    .on("line", (line) => session.execute(commandOf(line.trim())).catch((error) => socket.write(`${error.message}\n`)))
    .on("error", () => {});
  for await (const { event } of session.subscribe({ after: turnStart, signal: left.signal }))
    socket.write(stripEscapes(textOf(event)));
}

// Whoever can open the socket can run commands as you.
const usualMask = process.umask(0o177);
const server = createServer((socket) =>
  serve(socket)
    .catch((error) => socket.write(`${error.message}\n`))
    .finally(() => socket.end()),
).listen(path, () => console.log(`Listening on ${path}`));
process.umask(usualMask);

for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => {
    server.close();
    session.close();
  });
