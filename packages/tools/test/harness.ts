import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolContext } from "@pi2/agent-core";
import { type ContentPart, type JsonObject, type ModelInfo, textOf } from "@pi2/ai";
import { expect, onTestFinished } from "vitest";
import { scratch } from "#test-support";
import { createTools, type Toolbox, type ToolOptions } from "../src/index.ts";
import { Redactor } from "../src/internal.ts";

export const KEY = "sk-test-0123456789abcdef";
export const MASK = "[REDACTED:TEST_KEY]";
export const MODEL: ModelInfo = { provider: "test", wire: "chat", model: "test", images: true };
/** Only a bound on hangs. */
export const PATIENTLY = { timeout: 20_000, interval: 20 };

/** A toolbox in a new folder that holds `files`, called as the loop would call it. */
export function toolsIn(
  files: Record<string, string | Buffer> = {},
  options: Partial<ToolOptions> = {},
  pick = (box: Toolbox) => box.tools,
) {
  const cwd = options.cwd ?? scratch(files);
  const home = options.home ?? scratch();
  const cacheDir = join(home, "cache");
  const redactor = new Redactor();
  redactor.add("TEST_KEY", KEY);
  const box = createTools({ cwd, home, cacheDir, redactor, env: { PATH: process.env.PATH, HOME: home }, ...options });
  onTestFinished(() => box.dispose());

  const tools = pick(box);
  const tool = (name: string) => tools.find((tool) => tool.name === name) ?? expect.unreachable(name);

  async function call(name: string, input: JsonObject, overrides: Partial<ToolContext> = {}) {
    const { signal } = new AbortController();
    const context = { signal, model: MODEL, progress() {}, callTool: () => expect.unreachable(), ...overrides };
    try {
      const output = await tool(name).execute(input, context);
      const { content, isError = false, details } = typeof output === "string" ? { content: output } : output;
      const parts: ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
      return { text: textOf({ content: parts }), parts, isError, details };
    } catch (error) {
      return { text: (error as Error).message, parts: [], isError: true };
    }
  }

  /** As `call`, but past the toolbox's policy first. */
  async function judged(name: string, input: JsonObject) {
    const effects = (await tool(name).effects?.(input)) ?? [];
    const verdict = await box.policy.check({ id: "1", name, input, effects }, new AbortController().signal);
    return verdict.allowed
      ? call(name, input, { grant: verdict.grant })
      : { text: verdict.reason, isError: true, verdict };
  }

  return {
    judged,
    box,
    cwd,
    home,
    cacheDir,
    call,
    effects: (name: string, input: JsonObject) => tool(name).effects?.(input),
    path: (name: string) => join(cwd, name),
    bytes: (name: string) => readFileSync(join(cwd, name)),
    text: (name: string) => readFileSync(join(cwd, name), "utf8"),
  };
}

export const numbered = (lines: number, line = (n: number) => `line ${n}`) =>
  Array.from({ length: lines }, (_, index) => `${line(index + 1)}\n`).join("");

export const utf16le = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
export const utf16be = (text: string) => utf16le(text).swap16();

export { isRunning } from "#test-support";
