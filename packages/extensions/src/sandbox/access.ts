import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { defineTool, type Effect, type Static, schemaProblems, type ToolContext, Type } from "@pi2/agent-core";
import { type Environment, isJsonObject, type JsonObject, textOf } from "@pi2/ai";
import type { TObject } from "@sinclair/typebox";
import { addressOf, fetchText, MAX_BYTES, Request, tooLarge } from "./fetch.ts";
import type { Capability } from "./manifest.ts";
import { coversHost, expandHome, type Folders, scopeOf } from "./scope.ts";

/** What the program that loads a sandboxed plugin lends it. */
export interface SandboxHost extends Folders {
  /** Where a plugin's relative paths start. */
  cwd: string;
  /** Where proxies are read. */
  env: Environment;
  /** Rejects unless the user grants it. `use` is the path or host that is wanted now. */
  grant(capability: Capability, use: string, signal: AbortSignal): Promise<void>;
  /** False for a file whose name a listing must leave out. */
  mayList(path: string, signal: AbortSignal): Promise<boolean>;
  writeFile(path: string, text: string): Promise<void>;
}

const Path = Type.Object({ path: Type.String({ minLength: 1, maxLength: 4096 }) });
const Write = Type.Object({ ...Path.properties, content: Type.String() });

/** The only way out of the sandbox. A request needs a declared capability, a grant of it, and the policy's leave. */
export function newAccess(declared: readonly Capability[], host: SandboxHost, context: ToolContext) {
  const { signal } = context;
  const located = (path: string) => resolve(host.cwd, expandHome(path, host.home));
  const scope = ({ pattern }: Capability) => scopeOf(pattern, host);

  /** Of several capabilities that cover it, one that is granted is enough. */
  async function granted(kind: Capability["kind"], use: string, covers: (capability: Capability) => boolean) {
    let refusal: unknown = new Error(`Its manifest declares no ${kind} capability that covers ${use}.`);
    for (const capability of declared.filter((each) => each.kind === kind && covers(each))) {
      try {
        await host.grant(capability, use, signal);
        return capability;
      } catch (error) {
        signal.throwIfAborted();
        refusal = error;
      }
    }
    throw refusal;
  }

  /** As a call like any other, so that hooks, checkpoints and the policy all see it. Its value goes past them. */
  async function asCall<Schema extends TObject>(
    name: Capability["kind"],
    parameters: Schema,
    input: Static<Schema>,
    effect: (input: Static<Schema>) => Effect,
    work: (input: Static<Schema>) => Promise<unknown>,
  ): Promise<unknown> {
    let done: { value: unknown } | undefined;
    const tool = defineTool({
      name,
      description: "",
      parameters,
      effects: (input) => [effect(input)],
      async execute(input) {
        done = { value: await work(input) };
        return "Done.";
      },
    });
    const { content } = await context.callTool(tool, input as JsonObject);
    if (done) return done.value;
    throw new Error(typeof content === "string" ? content : textOf({ content }));
  }

  const reads = ({ path }: Static<typeof Path>): Effect => ({ kind: "read", path: located(path) });

  const operations: Record<string, (input: unknown) => Promise<unknown>> = {
    async readFile(given) {
      const input = await checked("readFile", Path, given);
      const real = host.realPath(located(input.path));
      await granted("fs-read", real, (each) => scope(each).covers(real));
      return asCall("fs-read", Path, input, reads, ({ path }) => readText(located(path)));
    },

    async readFolder(given) {
      const input = await checked("readFolder", Path, given);
      const real = host.realPath(located(input.path));
      const { covers, reaches } = scope(await granted("fs-read", real, (each) => scope(each).reaches(real)));
      return asCall("fs-read", Path, input, reads, async ({ path }) => {
        const folder = host.realPath(located(path));
        const names: string[] = [];
        for (const entry of await readdir(folder, { withFileTypes: true })) {
          const inside = join(folder, entry.name);
          const inScope = entry.isDirectory() ? reaches(inside) : covers(inside);
          if (inScope && (await host.mayList(inside, signal)))
            names.push(entry.name + (entry.isDirectory() ? "/" : ""));
        }
        return names.sort();
      });
    },

    async writeFile(given) {
      const input = await checked("writeFile", Write, given);
      if (Buffer.byteLength(input.content) > MAX_BYTES) throw tooLarge("The content");
      const real = host.realPath(located(input.path));
      await granted("fs-write", real, (each) => scope(each).covers(real));
      return asCall(
        "fs-write",
        Write,
        input,
        ({ path }) => ({ kind: "write", path: located(path) }),
        ({ path, content }) => host.writeFile(host.realPath(located(path)), content),
      );
    },

    async fetch(given) {
      const input = await checked("fetch", Request, given);
      const { hostname } = addressOf(input);
      await granted("net", hostname, ({ pattern }) => coversHost(pattern, hostname));
      return asCall(
        "net",
        Request,
        input,
        (input) => ({ kind: "network", host: addressOf(input).hostname }),
        (input) => fetchText(input, host.env, signal),
      );
    },
  };

  return async (request: unknown): Promise<unknown> => {
    const { operation, input } = isJsonObject(request) ? request : ({} as JsonObject);
    if (typeof operation !== "string" || !Object.hasOwn(operations, operation)) throw new Error("That is no request.");
    return operations[operation]?.(input);
  };
}

async function checked<Schema extends TObject>(name: string, schema: Schema, input: unknown): Promise<Static<Schema>> {
  const [problem] = await schemaProblems(schema, input);
  if (problem) throw new Error(`${name}: ${problem.path} ${problem.message}.`);
  return input as Static<Schema>;
}

/** Refuses what is not UTF-8, which a plugin would otherwise write back damaged. */
async function readText(path: string): Promise<string> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`There is no file ${path}.`) : error;
  });
  if (!stats.isFile()) throw new Error(`${path} is not a file.`);
  if (stats.size > MAX_BYTES) throw tooLarge(path);
  const bytes = await readFile(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text.`);
  }
}
