import { Type } from "@pi2/agent-core";
import type { JsonObject } from "@pi2/ai";
import { didYouMean, UsageError } from "@pi2/ai/text";
import type { TSchema } from "@sinclair/typebox";
import { fromSettings, type SettingName } from "../config/settings.ts";
import { Count, validate } from "../config/validate.ts";
import type { SessionOptions } from "./options.ts";

const [Text, Flag] = [Type.String(), Type.Boolean()];
const Texts = Type.Array(Text);

/** Unlike a flag or a config key, an option may be an empty name. */
const allowingEmpty = (schema: TSchema): TSchema =>
  schema.type === "string"
    ? { ...schema, minLength: 0 }
    : schema.items
      ? { ...schema, items: allowingEmpty(schema.items) }
      : schema;

/** A schema for each that is data, and what `typeof` gives for the others. A new option does not compile without one. */
const OPTIONS: Record<keyof SessionOptions, TSchema | "object" | "function"> = {
  ...(fromSettings("schema", (name, { schema }) => [name, allowingEmpty(schema)]) as Record<SettingName, TSchema>),
  cwd: Text,
  addDirs: Texts,
  env: "object",
  yes: Flag,
  continue: Flag,
  resume: Text,
  forkAt: Type.Integer({ minimum: 0 }),
  ofGoal: Text,
  sessionId: Text,
  noSession: Flag,
  maxCalls: Count,
  budget: Type.Number({ minimum: 0 }),
  maxTokensTotal: Count,
  unattended: Flag,
  goalCluster: "object",
  mode: Text,
  allow: Texts,
  deny: Texts,
  sandbox: Flag,
  keepSandbox: Flag,
  sandboxNetwork: Type.Union([Flag, Type.Literal("packages")]),
  checkout: Text,
  privateFolder: Text,
  sendFile: "function",
  keepJobs: "function",
  trustProject: Flag,
  trustPlugins: Flag,
  prompter: "object",
  providers: "object",
  askByEvents: Flag,
  interactive: Flag,
  remember: "function",
  plugins: Texts,
  skills: Texts,
  mcpServers: "object",
  startServers: Flag,
  trace: Flag,
  extraTools: "object",
  hooks: "object",
  onEvent: "function",
  drained: "function",
};

const isOption = (name: string): name is keyof SessionOptions => Object.hasOwn(OPTIONS, name);

/** A mistyped `deny` or `budget` would otherwise leave an agent without its limits, in silence. */
export async function checkedOptions(given: SessionOptions): Promise<SessionOptions> {
  const [schemas, data]: [Record<string, TSchema>, JsonObject] = [{}, {}];
  for (const [name, value] of Object.entries(given)) {
    if (!isOption(name))
      throw new UsageError(`createSession has no option "${name}".${didYouMean(name, Object.keys(OPTIONS))}`);
    const wanted = OPTIONS[name];
    if (value === undefined || (["budget", "maxTokensTotal"].includes(name) && typeof value?.onSpend === "function"))
      continue;
    if (typeof wanted === "object") [schemas[name], data[name]] = [wanted, value];
    else if (typeof value !== wanted)
      throw new UsageError(`createSession: ${name} must be ${wanted === "object" ? "an object" : "a function"}.`);
  }
  return { ...given, ...(await validate(Type.Object(schemas), data, "createSession")) };
}
