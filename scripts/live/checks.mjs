// Each check returns what the model did, or throws. The model may fail its task; the protocol may not.
import { ok } from "node:assert";

/** Thrown by a check that this server or model gives no way to make. */
export class Skipped extends Error {}

const WORD = "marmalade";
const READ = "Call read_file on note.txt, then tell me the word in it.";
export const DICTATED = `Read note.txt. Reply with only this call:
<tool_call>
{"name": "read_file", "arguments": {"path": "note.txt"}}
</tool_call>`;
const FORCED = {
  chat: { tool_choice: "required" },
  messages: { tool_choice: { type: "any" } },
  local: { tool_choice: "required" },
};
// Above this, filling the window is slow, and costs money if the server takes the prompt after all.
const LARGEST_WINDOW_TO_FILL = 300_000;

const quote = (text) => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
const promptSize = ({ usage }) => usage.input + usage.cache_read + usage.cache_write;
const isText = (event) => event.type === "delta" && event.kind === "text";
const problems = (run) => [...run.ofType("recover"), ...run.ofType("error")].map(({ message }) => message);

function expectExit(run, ...codes) {
  const why = problems(run).join("; ") || run.end?.reason || run.stderr.trim();
  ok(codes.includes(run.exit), `exit ${run.exit}, not ${codes.join(" or ")}: ${why}`);
}

/** A request that had to be retried is a fault too, unless a rate limit was the reason. */
function expectClean(run, ...codes) {
  expectExit(run, ...codes);
  const retry = run.ofType("recover").find(({ kind }) => kind !== "rate");
  ok(!retry, `a request was retried: ${retry?.message}`);
}

async function discovery(workspace, target, learned) {
  // Some servers know the size only once the model has answered, so ask twice before looking.
  const run = await workspace.run(["--max-calls", "1"], { input: "Say hello.\nSay goodbye.\n/model\n" });
  expectClean(run, 0, 4);
  const [{ model, context_window: window }] = run.ofType("state");
  learned.contextWindow = window;
  const found = `${model}, with ${window ? `a window of ${window} tokens` : "no window that the server reports"}`;
  const { expected } = target;
  if (expected) ok(model === expected.model && window === expected.contextWindow, `found ${found}`);
  return found;
}

async function text(workspace) {
  const run = await workspace.run(["-p", "What is the capital of France? Answer in a sentence.", "--max-calls", "1"]);
  expectClean(run, 0, 4);
  const deltas = run.events.filter(isText).map((delta) => delta.text);
  const replies = run.ofType("message").filter(({ role }) => role === "assistant");
  const said = replies.map((reply) => reply.text).join("");
  ok(deltas.length > 1, `the text came in ${deltas.length} deltas`);
  ok(deltas.join("").trim() === said.trim(), `the deltas spell ${quote(deltas.join(""))}, the reply ${quote(said)}`);
  ok(promptSize(run.end) > 0 && run.end.usage.output > 0, "no usage was reported");
  return `${quote(said)} in ${deltas.length} deltas`;
}

async function tool(workspace, target) {
  workspace.write("note.txt", `${WORD}\n`);
  const one = ["--tools", "read_file", "--max-calls", "1"];
  const attempts = [
    ["by itself", ["-p", READ, "--max-calls", "3"]],
    ["with the call dictated in the prompt", ["-p", DICTATED, ...one]],
    ["FORCED by tool_choice", ["-p", READ, ...one], FORCED[target.wire]],
  ];
  for (const [how, args, extraBody] of attempts) {
    const run = await workspace.run(args, { extraBody });
    // A small model may loop or run out of calls.
    expectClean(run, 0, 3, 4);
    const result = run.ofType("tool_end").find(({ is_error, content }) => !is_error && content.includes(WORD));
    if (!result) continue;

    const at = run.events.indexOf(result);
    const before = run.events.slice(0, at).findLast(({ type }) => type === "turn_end");
    const after = run.events.slice(at).find(({ type }) => type === "turn_end");
    ok(after, "the server never answered the tool's result");
    ok(promptSize(after) > promptSize(before), "the prompt did not grow by the tool's result");
    const { name, input } = run.ofType("tool_start").find(({ id }) => id === result.id);
    const task = run.end.text.includes(WORD) ? "found the word" : "missed the word";
    return `called ${name} ${JSON.stringify(input)} ${how}, then ${task}: ${quote(run.end.text)}`;
  }
  throw new Error("no call read the file, even with tool_choice forcing one");
}

async function overflow(workspace, _target, { contextWindow }) {
  if (!contextWindow) throw new Skipped("the size of the window is not known");
  if (contextWindow > LARGEST_WINDOW_TO_FILL) throw new Skipped(`a window of ${contextWindow} is too large to fill`);
  // pi2 is told of a far larger window, so that it is the server that refuses.
  const input = "one two three four ".repeat(Math.ceil(contextWindow / 2));
  const run = await workspace.run(["-p", "-", "--context-window", String(contextWindow * 100)], { input });
  if (run.exit === 0 && promptSize(run.end) <= contextWindow) {
    throw new Skipped(`the server did not refuse: it cut the prompt to ${promptSize(run.end)} tokens`);
  }
  expectExit(run, 1);
  const [cause, ...advice] = (run.ofType("error").at(-1)?.message ?? "").split("\n");
  ok(/does not fit/.test(advice.join()), `not recognised as an overflow: ${cause}`);
  return `exit 1 with ${quote(cause)}`;
}

async function abort(workspace) {
  const story = "Write a story of 500 words about a lighthouse, here in your reply.";
  const cut = await workspace.run(["-p", story, "--tools", "read_file", "--max-calls", "1"], { interruptAt: isText });
  expectClean(cut, 130);
  ok(cut.end?.outcome === "aborted", `the turn ended as ${cut.end?.outcome}, not in mid-stream`);
  const next = await workspace.run(["-c", "-p", "Never mind. Say hello.", "--max-calls", "1"]);
  expectClean(next, 0, 4);
  ok(next.end.turn === 2, `-c began turn ${next.end.turn}, not 2`);
  return `exit 130 at delta ${cut.events.filter(isText).length}; then -c answered ${quote(next.end.text)}`;
}

async function doctor(workspace) {
  const run = await workspace.run(["doctor", "--live"]);
  const results = (run.events[0]?.checks ?? []).map(({ name, status }) => `${name} ${status}`).join(", ");
  ok(run.exit === 0, `exit ${run.exit}: ${results || run.stderr.trim()}`);
  return results;
}

/** In the order in which they run: `overflow` needs the window that `discovery` learns. */
export const CHECKS = { discovery, text, tool, overflow, abort, doctor };
