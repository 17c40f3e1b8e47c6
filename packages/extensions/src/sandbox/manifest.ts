import { type Static, Type } from "@pi2/agent-core";
import type { Json } from "@pi2/ai";
import { nestsDeeperThan } from "@pi2/ai/internal";
import { LineCounter, parseDocument } from "yaml";
import { FILE_TOO_DEEP, MAX_FILE_DEPTH } from "../limits.ts";

const KINDS = ["fs-read", "fs-write", "net"] as const;
const HOST = /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])$/;

const { Optional } = Type;
const closed = { additionalProperties: false };
const Patterns = Optional(Type.Array(Type.String({ minLength: 1 })));

/** The schema of `name.sandbox.json`. */
export const Manifest = Type.Object(
  {
    // For people and editors.
    $schema: Optional(Type.String()),
    name: Optional(Type.String()),
    description: Optional(Type.String()),
    version: Optional(Type.String()),
    tools: Type.Array(
      Type.Object(
        {
          name: Type.String(),
          description: Type.String(),
          parameters: Optional(Type.Object({ type: Type.Literal("object") })),
        },
        closed,
      ),
      { minItems: 1 },
    ),
    capabilities: Optional(Type.Object({ "fs-read": Patterns, "fs-write": Patterns, net: Patterns }, closed)),
  },
  closed,
);
export type Manifest = Static<typeof Manifest>;

/** One glob or one host, which is granted or refused by itself. */
export interface Capability {
  kind: (typeof KINDS)[number];
  pattern: string;
}

/** As YAML's strictest schema, which unlike `JSON.parse` knows lines, forgives a last comma and sees a repeated key. */
export function parseManifest(file: string, text: string): Json {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "json", lineCounter, prettyErrors: false });
  const [error] = document.errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
  const value = error ? undefined : document.toJS();
  if (error?.code === "RESOURCE_EXHAUSTION" || nestsDeeperThan(MAX_FILE_DEPTH, value))
    throw new Error(`${file}: it ${FILE_TOO_DEEP}.`);
  if (!error) return value;
  const problem = error.code === "DUPLICATE_KEY" ? "this key is given twice" : "this is not JSON";
  const hint = /^\s*(\/[/*]|```)/m.test(text) ? " Remove any comments and ``` lines." : "";
  const { line, col } = lineCounter.linePos(error.pos[0]);
  throw new Error(`${file}:${line}:${col}: ${problem}.${hint}`);
}

/** Throws for a name that no model could call, or that is taken. */
export function checkToolNames(file: string, { tools }: Manifest): void {
  const names = new Set<string>();
  for (const { name } of tools) {
    const problem = names.has(name)
      ? "is given twice"
      : !/^[\w-]{1,64}$/.test(name) && "must be 1 to 64 of a-z, A-Z, 0-9, _ and -";
    if (problem) throw new Error(`${file}: the tool name ${JSON.stringify(name)} ${problem}.`);
    names.add(name);
  }
}

/** Throws for one that would not mean what its author thinks. */
export function capabilitiesOf(file: string, { capabilities = {} }: Manifest): Capability[] {
  return KINDS.flatMap((kind) =>
    (capabilities[kind] ?? []).map((given) => {
      const pattern = kind === "net" ? given.trim().toLowerCase() : given.trim();
      const problem = kind === "net" ? hostProblem(pattern) : globProblem(pattern);
      if (problem) throw new Error(`${file}: the ${kind} capability ${JSON.stringify(given)} ${problem}.`);
      return { kind, pattern };
    }),
  );
}

function hostProblem(host: string): string | undefined {
  return HOST.test(host) ? undefined : "must name only a host, such as example.com or *.example.com";
}

function globProblem(glob: string): string | undefined {
  if (!/^\P{C}+$/u.test(glob)) return "must be a glob on one line, such as docs/**";
  if (glob.startsWith("!")) return "cannot leave files out. List those that the plugin needs";
  return /\\[\w*]/.test(glob) ? "must have / between folders" : undefined;
}
