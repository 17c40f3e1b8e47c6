import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import type { ExecResult, Hooks } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { pathMatcher, quote, realPath } from "@pi2/tools/internal";
import { foldersDownTo } from "../config/places.ts";
import { withNotes } from "./instructions.ts";
import type { Runtime } from "./runtime.ts";

const SECONDS = 60;
const MAX_BYTES = 8 * 1024;

/** Runs the config's commands on each file that a call has written, and adds what went wrong to its result. */
export function afterEditHook({ setup, toolbox }: Runtime): Hooks {
  const { places } = setup;

  async function check(path: string, signal: AbortSignal, maxBytes: number): Promise<string[]> {
    const root = places.workspace.find((folder) => foldersDownTo(folder, path).length > 0);
    const commands = Object.entries(setup.config.afterEdit ?? {}).flatMap(([glob, command]) =>
      root && pathMatcher(glob, root, places.home).test(path) ? command.trim() : [],
    );
    const before = commands.length > 0 && (await contentOf(path));
    if (!before) return [];

    const name = relative(places.cwd, path);
    const notes: string[] = [];
    for (const command of commands) {
      if (signal.aborted) break;
      const options = { cwd: root, timeoutSeconds: SECONDS, maxBytes, signal };
      const failure = await toolbox
        .exec(withPath(command, path), options)
        .then(failureOf, (error) => `could not start.]\n${messageOf(error)}`);
      if (failure && !signal.aborted) notes.push(`[${name} is saved, but \`${command}\` ${failure}`.trimEnd());
    }
    // The model's picture of the file is out of date, and its next edit might not match.
    if (!(await contentOf(path))?.equals(before))
      notes.push(`[The user's afterEdit command has changed ${name}. Read it before you edit it again.]`);
    return notes;
  }

  return {
    name: "afterEdit",
    async afterToolResult({ call, output }, { signal, setup: { model } }) {
      if (output.isError) return undefined;
      const written = new Set(call.effects.flatMap((effect) => (effect.kind === "write" ? realPath(effect.path) : [])));
      const maxBytes = Math.min(MAX_BYTES, Math.floor((model.info.contextWindow ?? Infinity) / 4));
      const notes: string[] = [];
      for (const path of written) notes.push(...(await check(path, signal, maxBytes)));
      return notes.length > 0 ? withNotes(output, [notes.join("\n")]) : undefined;
    },
  };
}

/** The path is `$1`, and the last argument of a command that does not mention that. */
function withPath(command: string, path: string): string {
  return `set -- ${quote(path)}; ${/\$\{?[1@]/.test(command) ? command : `${command} "$1"`}`;
}

function failureOf({ output, exitCode, signal, timedOut }: ExecResult): string | undefined {
  if (timedOut) return `was stopped after ${SECONDS} s.]\n${output}`;
  if (exitCode === 0) return undefined;
  return `${signal ? `was killed by ${signal}` : `failed with exit code ${exitCode}`}.]\n${output}`;
}

const contentOf = (path: string) => readFile(path).catch(() => undefined);
