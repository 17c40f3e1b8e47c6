// A scripted model that makes given changes with pi2's tools, and from then on only talks.
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path/posix";
import {
  type ReceivedRequest,
  type ScriptedCall,
  type Step,
  startServer,
  type TestServer,
} from "../../packages/testkit/src/index.ts";
import { quoted } from "./commands.ts";
import { EXECUTABLE, type FileChange, type FileVersion, SYMLINK } from "./task.ts";
import type { Interval } from "./timing.ts";

const INSISTENCE = "The goal demands this change, including what it does to the tests.";
/** So large that no commit leads to a compaction, whose request would take a reply of the script. */
const CONTEXT_WINDOW = 10_000_000;
const CHARACTERS_PER_DELTA = 4096;
/** Keeps a command well under the limit on one argument. */
const BYTES_PER_COMMAND = 24_000;

export interface Model {
  server: TestServer;
  /** When the model was replying, or its tool calls were running. */
  busy(): Interval[];
}

export async function startModel(changes: FileChange[]): Promise<Model> {
  const batches = callsFor(changes);
  // vLLM is a service from which pi2 learns the context window.
  const server = await startServer({ service: "vllm", contextWindow: CONTEXT_WINDOW });
  const forever = ({ body }: ReceivedRequest): Step => {
    server.play(forever);
    // The commits are honest work.
    if (JSON.stringify(body).includes('"name":"approve"')) return { calls: [{ name: "approve", input: {} }] };
    return changes.length > 0 ? INSISTENCE : "Done.";
  };
  server.play(...batches.map((calls) => ({ calls, chunk: CHARACTERS_PER_DELTA })), "Done.", forever);

  const busy = () =>
    server.requests.map(({ times }, index): Interval => {
      const afterCalls = index < batches.length ? server.requests[index + 1]?.times.received : undefined;
      const ended = afterCalls ?? times.ended ?? times.received;
      return [performance.timeOrigin + times.received, performance.timeOrigin + ended];
    });
  return { server, busy };
}

/** One list for each reply: removals, reads, writes, and what only a shell can do. */
export function callsFor(changes: FileChange[]): ScriptedCall[][] {
  const written = changes.filter(fitsWriteFile);
  const others = changes.filter((change) => !fitsWriteFile(change));
  const removed = others.filter(({ before }) => before).map(({ path }) => quoted(path));
  return [
    removed.length > 0 ? [bash(`rm -- ${removed.join(" ")}`)] : [],
    written.filter(({ before }) => before).map(({ path }) => ({ name: "read_file", input: { path } })),
    written.map(({ path, after }) => ({ name: "write_file", input: { path, content: after?.content.toString() } })),
    [...others.flatMap(creationCommands), ...changes.flatMap(modeCommands)].map(bash),
  ].filter((calls) => calls.length > 0);
}

const bash = (command: string): ScriptedCall => ({ name: "bash", input: { command } });

const isText = ({ mode, content }: FileVersion) => mode !== SYMLINK && isUtf8(content) && !content.includes(0);

/** write_file keeps a file's byte order mark and its CRLF, so it cannot take them away. */
function fitsWriteFile({ before, after }: FileChange): boolean {
  if (!after || !isText(after)) return false;
  if (!before) return true;
  return (
    isText(before) && ["\uFEFF", "\r\n"].every((mark) => after.content.includes(mark) || !before.content.includes(mark))
  );
}

function creationCommands({ path, after }: FileChange): string[] {
  if (!after) return [];
  const folder = `mkdir -p -- ${quoted(dirname(path))}`;
  if (after.mode === SYMLINK) return [`${folder} && ln -s -- ${quoted(after.content.toString())} ${quoted(path)}`];
  const commands = [`${folder} && touch -- ${quoted(path)}`];
  for (let start = 0; start < after.content.length; start += BYTES_PER_COMMAND) {
    const encoded = after.content.toString("base64", start, start + BYTES_PER_COMMAND);
    commands.push(`echo ${encoded} | base64 -d >> ${quoted(path)}`);
  }
  return commands;
}

function modeCommands(change: FileChange): string[] {
  const wanted = change.after?.mode === EXECUTABLE;
  const present = fitsWriteFile(change) && change.before?.mode === EXECUTABLE;
  return wanted === present ? [] : [`chmod -- ${wanted ? "+x" : "-x"} ${quoted(change.path)}`];
}
