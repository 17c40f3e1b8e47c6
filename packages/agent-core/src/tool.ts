import type { ContentPart, JsonObject, ModelInfo, ToolSpec } from "@pi2/ai";
import type { Static, TObject } from "@sinclair/typebox";
import type { HookContext } from "./hooks.ts";
import type { Policy } from "./ports.ts";

/** What a call would do. Paths are absolute. Permissions and scheduling read these, and never a tool's name. */
export type Effect =
  | { kind: "read"; path: string; tree?: boolean }
  | { kind: "write"; path: string }
  /** A shell command, started in `cwd`. `unconfined` asks to run it outside the sandbox. */
  | {
      kind: "run";
      command: string;
      cwd?: string;
      unconfined?: boolean;
      /** @internal Its stdin stays open, and whatever is typed there is judged in its turn. */
      takesInput?: boolean;
      /** @internal `command` is input for the running command `into`, which has had the lines `earlier`. */
      typed?: { into: string; place: "sandbox" | "online" | "outside"; earlier: string[] };
    }
  | { kind: "network"; host: string }
  | { kind: "unknown" };

export interface ToolOutput {
  content: string | ContentPart[];
  isError?: boolean;
  /** For hooks and front ends, such as a command's exit code. Never sent to the model. */
  details?: JsonObject;
}

export interface ToolContext {
  /** The `id` of this call's events. */
  callId: string;
  signal: AbortSignal;
  /** The model that will read the result. */
  model: ModelInfo;
  /** @internal The policy that admitted this call. */
  policy?: Policy;
  /** @internal The turn that made this call. */
  turn?: HookContext;
  /**
   * @internal The result is for a program, such as a workflow. A tool that heeds this puts its data in the first part,
   * whole and without line numbers or notes, and any notes for the model in further parts. Hooks see all of them.
   */
  raw?: boolean;
  /** What the policy granted this call beyond letting it run. */
  grant?: JsonObject;
  /** Streams output to the front end, not to the model. Returns a promise while the front end is slow. */
  progress(text: string): void | Promise<void>;
  /**
   * Runs another tool as if the model had called it: validated, through every hook and the policy. Give the name of
   * one that the model has, or a tool that it need not know of.
   */
  callTool(
    tool: string | Tool,
    input: JsonObject,
    options?: {
      /** @internal Marks its events with this call's id as `agent_id`. */
      asAgent?: boolean;
      /** @internal A further policy that the call must pass, as must every call that it makes in turn. */
      within?: Policy;
      /** @internal Becomes `raw` in the call's context. */
      raw?: boolean;
    },
  ): Promise<ToolOutput>;
}

/** How a front end shows a call. It is plain text, so that any front end can. */
export interface ToolView {
  /** One line, in place of the tool's name and input. */
  title?: string;
  /** In place of the result. */
  body?: string;
  /** What `body` is written in: `markdown`, `diff`, or a programming language. */
  language?: string;
}

export interface Tool<Schema extends TObject = TObject> extends ToolSpec {
  parameters: Schema;
  /** @internal It can be called by its name, but requests leave it out. */
  unlisted?: boolean;
  /** The keys of a result's `details` that the log keeps, so that a resumed session can show them. */
  loggedDetails?: readonly string[];
  /** Left out, the effects are unknown. */
  effects?(input: Static<Schema>): Effect[] | Promise<Effect[]>;
  /** @internal Every call has an effect other than reading, so hooks can prepare while its input arrives. */
  mayWrite?: boolean;
  /** True keeps a call from running beside others although its own effects only read. */
  runsAlone?(input: Static<Schema>): boolean;
  /** What a call would change, as a unified diff, for whoever is asked to approve it. */
  preview?(input: Static<Schema>): Promise<string | undefined>;
  /** Asked when a call starts, and again with its result. */
  view?(input: Static<Schema>, result?: { content: string; isError: boolean; details?: JsonObject }): ToolView;
  /** The message of a thrown error goes to the model as an error result. */
  execute(input: Static<Schema>, context: ToolContext): string | ToolOutput | Promise<string | ToolOutput>;
}

const lastSpecs = new WeakMap<readonly Tool[], ToolSpec[]>();

/** The tools as a request describes them. It is the same list while they are unchanged, so it need not be compared. */
export function specsOf(tools: readonly Tool[] = []): ToolSpec[] {
  const listed = tools.filter(({ unlisted }) => !unlisted);
  const last = lastSpecs.get(tools);
  const isSame = ({ name, description, parameters }: ToolSpec, at: number) =>
    name === last?.[at]?.name && description === last[at].description && parameters === last[at].parameters;
  if (last?.length === listed.length && listed.every(isSame)) return last;
  const specs = listed.map(({ name, description, parameters }) => ({ name, description, parameters }));
  lastSpecs.set(tools, specs);
  return specs;
}

/** Infers the type of `input` from `parameters`. */
export function defineTool<Schema extends TObject>(tool: Tool<Schema>): Tool<Schema> {
  return tool;
}

/** A call with valid input, about to run. */
export interface PlannedCall {
  id: string;
  name: string;
  input: JsonObject;
  effects: Effect[];
}
