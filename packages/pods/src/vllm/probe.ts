import { request } from "node:http";
import { text } from "node:stream/consumers";
import { parseJson } from "../text.ts";

export interface Endpoint {
  /** With `/v1`. */
  url: string;
  key: string;
  model: string;
  contextWindow?: number;
}

interface Chunk {
  error?: { message?: string };
  choices?: { delta?: { content?: string; tool_calls?: { index?: number; function?: Call }[] } }[];
}

interface Call {
  name?: string;
  arguments?: string;
}

const PATH = "notes.txt";
const TOOL = {
  name: "read_file",
  description: "Read a file.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};
const TRIES = 3;
/** The first request can wait for kernels to be compiled. */
const TIMEOUT_MS = 300_000;

/** Asks for a tool call as an agent would, streamed and unforced. Resolves to what was wrong with it, if anything. */
export async function probeToolCall(endpoint: Endpoint, signal?: AbortSignal): Promise<string | undefined> {
  let problem: string | undefined;
  for (let attempt = 0; attempt < TRIES; attempt++) {
    problem = problemIn(await chat(endpoint, signal));
    if (!problem) break;
  }
  return problem;
}

function chat({ url, key, model, contextWindow = 8192 }: Endpoint, signal?: AbortSignal): Promise<string> {
  const body = {
    model,
    messages: [{ role: "user", content: `Use the read_file tool to read the file ${PATH}` }],
    tools: [{ type: "function", function: TOOL }],
    // Room to think first.
    max_tokens: Math.min(4096, Math.floor(contextWindow / 2)),
    stream: true,
  };
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers, signal, agent: false, timeout: TIMEOUT_MS };
    const sent = request(`${url}/chat/completions`, options, (response) => resolve(text(response)));
    sent.on("timeout", () => sent.destroy(new Error(`It was silent for ${TIMEOUT_MS / 1000} s.`)));
    sent.on("error", reject).end(JSON.stringify(body));
  });
}

function problemIn(body: string): string | undefined {
  const chunks = [...body.matchAll(/^data: ?(.*)/gm)].flatMap(([, data = ""]) => parseJson<Chunk>(data) ?? []);
  const error = [parseJson<Chunk>(body), ...chunks].find((chunk) => chunk?.error)?.error;
  if (error || chunks.length === 0) return `it refused the request: ${shown(error?.message ?? body)}`;
  const deltas = chunks.flatMap(({ choices }) => choices?.[0]?.delta ?? []);
  const pieces = deltas.flatMap(({ tool_calls }) => tool_calls ?? []).filter(({ index }) => !index);
  if (pieces.length === 0)
    return `it answered with text: ${shown(deltas.map(({ content }) => content ?? "").join(""))}`;
  const joined = (field: keyof Call) => pieces.map((piece) => piece.function?.[field] ?? "").join("");
  const path = parseJson<{ path?: unknown }>(joined("arguments"))?.path;
  const isRight = joined("name") === TOOL.name && typeof path === "string" && path.replace(/^.*\//, "") === PATH;
  return isRight ? undefined : `it called ${shown(`${joined("name")}(${joined("arguments")})`)}`;
}

const shown = (said: string) => said.replace(/\s+/g, " ").trim().slice(0, 300) || "(nothing)";
