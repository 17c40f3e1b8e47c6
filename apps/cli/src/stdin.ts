import { fstatSync } from "node:fs";
import { UsageError } from "@pi2/sdk";
import type { Output } from "./output.ts";

const MAX_BYTES = 16 * 1024 * 1024;
const SILENCE_MS = 3000;
const tooLong = (what: string) =>
  new UsageError(`${what} is over ${MAX_BYTES / 1024 / 1024} MB. Save it to a file, and name the file in the prompt.`);

/** The prompt for `-p TEXT`: the text, then whatever is piped in. */
export async function readPrompt(text: string, output: Output): Promise<string> {
  // A terminal or /dev/null has nothing to add.
  const piped = text === "-" || !fstatSync(0).isCharacterDevice() ? await readAll(output) : "";
  const prompt = [text === "-" ? "" : text, piped].filter((part) => part.trim()).join("\n\n");
  if (!prompt && text === "-")
    throw new UsageError("Nothing came on stdin. Pipe the text in, or give it in place of -.");
  if (!prompt) throw new UsageError('The prompt is empty. Give one: pi2 -p "fix the failing test"');
  return prompt;
}

async function readAll(output: Output): Promise<string> {
  const hint = "Waiting for input on stdin. If there is none, add </dev/null to the command.";
  const silence = setTimeout(() => process.stdin.isTTY || output.note(hint, "yellow"), SILENCE_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    clearTimeout(silence);
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLong("The piped input");
    chunks.push(chunk);
  }
  clearTimeout(silence);
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  if (text.includes("\0"))
    throw new UsageError("The piped input is not UTF-8 text. Convert it, or name the file in the prompt.");
  return text;
}

/** The lines of stdin, read only as they are wanted. */
export async function* readLines(): AsyncGenerator<string, undefined> {
  let partial = "";
  for await (const chunk of process.stdin.setEncoding("utf8") as AsyncIterable<string>) {
    const [first = "", ...others] = chunk.split("\n");
    partial += first;
    if (partial.length > MAX_BYTES) throw tooLong("A line of input");
    for (const next of others) {
      // This also takes a BOM and a carriage return.
      yield partial.trim();
      partial = next;
    }
  }
  if (partial) yield partial.trim();
}

/** A key: all that is piped in, or a line that the terminal does not show. */
export async function readSecret(question: string, output: Output): Promise<string> {
  if (!process.stdin.isTTY) return readAll(output);
  const { createInterface } = await import("node:readline");
  // With a terminal but no output, readline edits the line and echoes nothing.
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  lines.on("SIGINT", () => {
    lines.close();
    process.kill(process.pid, "SIGINT");
  });
  output.note(question, undefined, "");
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  output.note("");
  return value;
}
