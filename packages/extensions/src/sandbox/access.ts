import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Effect, type Static, type Tool, type ToolContext, Type } from "@pi2/agent-core";
import { schemaProblems } from "@pi2/agent-core/internal";
import { type Environment, isJsonObject, type JsonObject, textOf } from "@pi2/ai";
import type { TObject } from "@sinclair/typebox";
import { addressOf, fetchText, MAX_BYTES, Request, tooLarge } from "./fetch.ts";
import type { Capability } from "./manifest.ts";
import { coversHost, expandHome, type Folders, scopeOf } from "./scope.ts";

/** What the program that loads a sandboxed plugin provides to it. */
export interface SandboxHost extends Folders {
  /** Where a plugin's relative paths start. */
  cwd: string;
  /** Where proxies are read. */
  env: Environment;
  /** Rejects unless the user grants it. `use` is the path or host that is wanted now. */
  grant(capability: Capability, use: string, signal: AbortSignal): Promise<void>;
  /** False for a file whose name a listing must leave out. */
  mayList(path: string, signal: AbortSignal): Promise<boolean>;
  holdsKey(text: string): boolean;
  /** The real path, unless it has changed since the policy gave this grant. */
  judgedPath(path: string, grant?: JsonObject): string;
  /** Gives `work` a path to that very file, in which no link can be put. */
  withHeld<Result>(real: string, work: (path: string) => Promise<Result>): Promise<Result>;
  /** Takes a real path, and resolves to the diff. */
  replaceFile(path: string, text: string, options?: { dryRun?: boolean }): Promise<string>;
}

/** A request as a tool, whose `work` gives the value for the plugin. */
interface Operation<Schema extends TObject> extends Pick<Tool<Schema>, "parameters" | "preview"> {
  name: Capability["kind"];
  effect(input: Static<Schema>): Effect;
  work(input: Static<Schema>, context: ToolContext): Promise<unknown>;
}

type PathTest = (real: string) => boolean;

const Path = Type.Object({ path: Type.String({ minLength: 1, maxLength: 4096 }) });
const Write = Type.Object({ ...Path.properties, content: Type.String() });

/** The only way out of the sandbox. A request needs a declared capability, a grant of it, and the policy's approval. */
export class Access {
  readonly #declared: readonly Capability[];
  readonly #host: SandboxHost;
  readonly #context: ToolContext;

  constructor(declared: readonly Capability[], host: SandboxHost, context: ToolContext) {
    this.#declared = declared;
    this.#host = host;
    this.#context = context;
  }

  serve = async (request: unknown): Promise<unknown> => {
    const { operation, input } = isJsonObject(request) ? request : ({} as JsonObject);
    const checked = async <Schema extends TObject>(schema: Schema) => {
      const [problem] = await schemaProblems(schema, input);
      if (problem) throw new Error(`${operation}: ${problem.path} ${problem.message}.`);
      return input as Static<Schema>;
    };
    if (operation === "readFile") return this.#readFile(await checked(Path));
    if (operation === "readFolder") return this.#readFolder(await checked(Path));
    if (operation === "writeFile") return this.#writeFile(await checked(Write));
    if (operation === "fetch") return this.#fetch(await checked(Request));
    throw new Error("That is no request.");
  };

  async #readFile(input: Static<typeof Path>): Promise<unknown> {
    const { covers } = await this.#grantedScope("fs-read", input.path, "covers");
    return this.#read(input, covers, async (path, held) => {
      const text = await readText(path, held);
      // Masked, it would be written back with the mask.
      if (this.#host.holdsKey(text)) throw new Error(`${path} holds one of the user's keys.`);
      return text;
    });
  }

  async #readFolder(input: Static<typeof Path>): Promise<unknown> {
    const { covers, reaches } = await this.#grantedScope("fs-read", input.path, "reaches");
    return this.#read(input, reaches, async (folder, held) => {
      const names: string[] = [];
      for (const entry of await readdir(held, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        const [inScope, name] = entry.isDirectory() ? [reaches(path), `${entry.name}/`] : [covers(path), entry.name];
        if (inScope && (await this.#host.mayList(path, this.#context.signal))) names.push(name);
      }
      return names.sort();
    });
  }

  #read(
    input: Static<typeof Path>,
    inScope: PathTest,
    work: (real: string, held: string) => Promise<unknown>,
  ): Promise<unknown> {
    return this.#call(input, {
      name: "fs-read",
      parameters: Path,
      effect: ({ path }) => ({ kind: "read", path: this.#locate(path) }),
      work: ({ path }, { grant }) => {
        const real = this.#real(path, inScope, grant);
        return this.#host
          .withHeld(real, (held) => work(real, held))
          .catch((error: NodeJS.ErrnoException) => {
            throw error.code === "ENOENT" ? new Error(`${path} does not exist.`) : error;
          });
      },
    });
  }

  async #writeFile(input: Static<typeof Write>): Promise<void> {
    if (Buffer.byteLength(input.content) > MAX_BYTES) throw tooLarge("The content");
    const { covers } = await this.#grantedScope("fs-write", input.path, "covers");
    await this.#call(input, {
      name: "fs-write",
      parameters: Write,
      effect: ({ path }) => ({ kind: "write", path: this.#locate(path) }),
      preview: ({ path, content }) => this.#host.replaceFile(this.#real(path, covers), content, { dryRun: true }),
      work: ({ path, content }, { grant }) => this.#host.replaceFile(this.#real(path, covers, grant), content),
    });
  }

  async #fetch(input: Static<typeof Request>): Promise<unknown> {
    const { hostname } = addressOf(input);
    await this.#granted("net", hostname, ({ pattern }) => coversHost(pattern, hostname));
    return this.#call(input, {
      name: "net",
      parameters: Request,
      effect: (request) => ({ kind: "network", host: addressOf(request).hostname }),
      work: (request) => fetchText(request, this.#host.env, this.#context.signal),
    });
  }

  #locate(path: string): string {
    return resolve(this.#host.cwd, expandHome(path, this.#host.home));
  }

  /** A link may have changed since the scope was granted. */
  #real(path: string, inScope: PathTest, grant?: JsonObject): string {
    const real = this.#host.judgedPath(this.#locate(path), grant);
    if (!inScope(real)) throw new Error(`${path} leads out of what the plugin was granted.`);
    return real;
  }

  async #grantedScope(kind: Capability["kind"], path: string, test: "covers" | "reaches") {
    const real = this.#host.realPath(this.#locate(path));
    const scope = ({ pattern }: Capability) => scopeOf(pattern, this.#host);
    return scope(await this.#granted(kind, real, (capability) => scope(capability)[test](real)));
  }

  /** Of several capabilities that cover it, one that is granted is enough. */
  async #granted(kind: Capability["kind"], use: string, covers: (capability: Capability) => boolean) {
    const { signal } = this.#context;
    let refusal: unknown = new Error(`Its manifest declares no ${kind} capability that covers ${use}.`);
    for (const capability of this.#declared.filter((each) => each.kind === kind && covers(each))) {
      try {
        await this.#host.grant(capability, use, signal);
        return capability;
      } catch (error) {
        signal.throwIfAborted();
        refusal = error;
      }
    }
    throw refusal;
  }

  /** As a call like any other, so that hooks, checkpoints and the policy all see it. Its value goes past them. */
  async #call<Schema extends TObject>(input: Static<Schema>, { effect, work, ...rest }: Operation<Schema>) {
    let done: { value: unknown } | undefined;
    const tool: Tool<Schema> = {
      ...rest,
      description: "",
      effects: (final) => [effect(final)],
      async execute(final, context) {
        done = { value: await work(final, context) };
        return "Done.";
      },
    };
    const { content } = await this.#context.callTool(tool, input as JsonObject);
    if (done) return done.value;
    throw new Error(typeof content === "string" ? content : textOf({ content }));
  }
}

/** Refuses what is not UTF-8, which a plugin would otherwise write back damaged. */
async function readText(path: string, held: string): Promise<string> {
  const stats = await stat(held);
  if (!stats.isFile()) throw new Error(`${path} is not a file.`);
  if (stats.size > MAX_BYTES) throw tooLarge(path);
  const bytes = await readFile(held);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text.`);
  }
}
