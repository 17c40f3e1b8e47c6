import { PRICES_AS_OF } from "@pi2/ai";
import { dollars, sessionsText, table, tokens } from "@pi2/client";
import { stripEscapes } from "@pi2/sdk";
import {
  checkSetup,
  type Finding,
  keyName,
  listKeys,
  listModels,
  listSessions,
  listTokens,
  login,
  type ModelRow,
  readSetup,
  removeKey,
  removeSession,
  type Setup,
  type SetupOptions,
  storeKey,
  totalSpend,
} from "@pi2/sdk/manage";
import { jsonLine } from "@pi2/sdk/protocol";
import type { Invocation } from "../arguments.ts";
import { visit } from "../browser.ts";
import { EXIT } from "../exit-codes.ts";
import type { Flags, SUBCOMMAND_FLAGS } from "../flags.ts";
import type { Output } from "../output.ts";
import { podProvider } from "../pods/provider.ts";
import { readSecret } from "../stdin.ts";
import { liveDoctor } from "./live-doctor.ts";

type RunSubcommand = "runs" | "attach" | "send" | "stop" | "wait" | "resume";
type Name =
  | Exclude<Invocation["command"], "chat" | "serve" | "slack" | "help" | "completion" | RunSubcommand>
  | (typeof SUBCOMMAND_FLAGS)[number];

export interface SubcommandContext extends Invocation {
  setup(): Promise<Setup>;
  output: Output;
}

/** What to print, and the same as data for `--json`. */
export interface SubcommandResult {
  text: string;
  data?: object;
  code?: number;
}

const HANDLERS: Record<Name, (context: SubcommandContext) => Promise<SubcommandResult>> = {
  async "set-key"(context) {
    const setup = await context.setup();
    const name = keyName(context.flags["set-key"] ?? "", setup);
    return { text: await storeKey(setup, name, await readSecret(`Key for ${name}: `, context.output)) };
  },

  "rm-key": async ({ setup, flags }) => ({ text: await removeKey(await setup(), flags["rm-key"] ?? "") }),

  async "list-keys"({ setup }) {
    const read = await setup();
    const keys = [...listKeys(read), ...listTokens(read)];
    const rows = keys.map(({ name, variable, source, masked = "-", signedIn, canSignIn }) => [
      name,
      signedIn ? "signed in" : masked,
      source ?? (variable ? `not set (${variable})` : canSignIn ? "not signed in" : "none needed"),
    ]);
    return { text: table([["PROVIDER", "KEY", "SOURCE"], ...rows]), data: snakeCased(keys) };
  },

  login: async ({ setup, argument, output }) => ({
    text: await login(await setup(), argument, { visit: (url, code) => output.note(visit(url, code)) }),
  }),

  logout: async ({ setup, argument }) => ({ text: await removeKey(await setup(), argument) }),

  async models({ setup, flags: { provider, endpoint } }) {
    const models = await listModels(await setup(), { provider, endpoint });
    const legend = `* is the provider's default. Prices are USD a million tokens, as of ${PRICES_AS_OF}.`;
    return {
      text: `${table([["PROVIDER", "MODEL", "WINDOW", "IN", "OUT"], ...models.map(modelRow)])}\n\n${legend}`,
      data: snakeCased(
        models.map(({ provider, model, isDefault, contextWindow = null, price = null }) => ({
          provider,
          model,
          isDefault,
          contextWindow,
          price,
        })),
      ),
    };
  },

  async list({ setup }) {
    const sessions = await listSessions(await setup());
    return { text: sessionsText(sessions), data: sessions };
  },

  async rm(context) {
    const setup = await context.setup();
    const path = await removeSession(setup, context.flags.rm ?? "");
    const { isUnderWay, Runs } = await import("@pi2/host/runs");
    const runs = new Runs(setup.places, setup.env);
    // Their titles quote it.
    for (const run of await runs.list()) if (run.session === path && !isUnderWay(run)) runs.remove(run);
    return { text: `Removed ${path}` };
  },

  show: async (context) => (await import("./review.ts")).show(context),

  accept: async (context) => (await import("./review.ts")).accept(context),

  discard: async (context) => (await import("./review.ts")).discard(context),

  undo: async (context) => (await import("./undo.ts")).undo(context),

  redo: async (context) => (await import("./undo.ts")).redo(context),

  recover: async (context) => (await import("./undo.ts")).recover(context),

  export: async (context) => (await import("./export.ts")).exportOne(context),

  async usage({ setup }) {
    const spend = await totalSpend(await setup());
    const rows = spend.map(({ day, provider, model, requests, usage, cost }) => [
      ...[day, provider, model, String(requests)],
      ...[usage.input + usage.cacheRead + usage.cacheWrite, usage.output].map(tokens),
      dollars(cost),
    ]);
    const known = spend.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
    const total = `Total: ${dollars(known)}${spend.some(({ cost }) => cost === null) ? ", and more whose price is unknown" : ""}`;
    const text = `${table([["DAY", "PROVIDER", "MODEL", "REQUESTS", "IN", "OUT", "COST"], ...rows])}\n\n${total}`;
    const data = snakeCased(spend.map(({ cost, ...row }) => ({ ...row, cost_usd: cost })));
    return { text: spend.length > 0 ? text : "Nothing has been spent.", data };
  },

  install: async (context) => (await import("./packages.ts")).install(context),

  uninstall: async (context) => (await import("./packages.ts")).uninstall(context),

  mcp: async (context) => (await import("./mcp.ts")).manageServers(context),

  pods: async (context) => (await import("../pods/command.ts")).managePods(context),

  trace: async (context) => (await import("./trace.ts")).showTrace(context),

  async doctor(context) {
    const { flags } = context;
    if (flags.live) return liveDoctor(context);
    const findings = await checkSetup(setupOptions(flags));
    const lines = findings.map(
      (finding, index) =>
        (finding.section === findings[index - 1]?.section ? "" : `${finding.section}\n`) + findingText(finding),
    );
    return {
      text: lines.join("\n"),
      data: findings,
      code: findings.some(({ status }) => status === "bad") ? EXIT.failed : EXIT.done,
    };
  },
};

/** Runs a subcommand, or a flag that stands for one. Resolves to the exit code. */
export async function runSubcommand(name: Name, invocation: Invocation, output: Output): Promise<number> {
  const setup = () => readSetup(setupOptions(invocation.flags), (warning) => output.note(warning, "yellow"));
  const { text, data = { message: text }, code = EXIT.done } = await HANDLERS[name]({ ...invocation, setup, output });
  if (text) output.out(invocation.flags.json ? jsonLine(data) : `${stripEscapes(text)}\n`);
  return code;
}

/** Fields are named in every `--json` as they are in the events. */
function snakeCased(value: object): object {
  if (Array.isArray(value)) return value.map(snakeCased);
  if (typeof value !== "object" || value === null) return value;
  const snake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [snake(key), snakeCased(item)]));
}

function setupOptions(flags: Flags): SetupOptions {
  return {
    cwd: flags.directory,
    addDirs: flags["add-dir"],
    trustProject: flags["trust-project"],
    providers: [podProvider],
  };
}

function modelRow({ provider, model, isDefault, contextWindow, price }: ModelRow): string[] {
  const window = contextWindow ? tokens(contextWindow).replace(".0", "") : "?";
  return [
    provider,
    isDefault ? `${model} *` : model,
    window,
    String(price?.input ?? "n/a"),
    String(price?.output ?? "n/a"),
  ];
}

const MARKS = { ok: "✓", info: "·", warn: "!", bad: "✗" };

function findingText({ status, text, fix }: Finding): string {
  return `  ${MARKS[status]} ${text}${fix ? `\n      Fix: ${fix}` : ""}`;
}
