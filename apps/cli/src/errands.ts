import { spawn } from "node:child_process";
import { PRICES_AS_OF, stripEscapes } from "@pi2/sdk";
import {
  examine,
  type Finding,
  keyName,
  listKeys,
  listModels,
  login,
  type ModelRow,
  readSetup,
  removeKey,
  type Setup,
  storeKey,
} from "@pi2/sdk/manage";
import { EXIT } from "./exit-codes.ts";
import type { ERRAND_FLAGS, Invocation } from "./flags.ts";
import { table, tokens } from "./format.ts";
import type { Output } from "./output.ts";
import { readSecret } from "./stdin.ts";

type Name = Exclude<Invocation["command"], "chat"> | (typeof ERRAND_FLAGS)[number];

interface Errand extends Invocation {
  setup(): Promise<Setup>;
  output: Output;
}

/** What to print, and the same as data for `--json`. */
interface Report {
  text: string;
  data?: unknown;
  code?: number;
}

const ERRANDS: Record<Name, (errand: Errand) => Promise<Report>> = {
  async "set-key"(errand) {
    const setup = await errand.setup();
    const name = keyName(errand.flags["set-key"] ?? "", setup);
    return { text: await storeKey(setup, name, await readSecret(`Key for ${name}: `, errand.output)) };
  },

  "rm-key": async ({ setup, flags }) => ({ text: await removeKey(await setup(), flags["rm-key"] ?? "") }),

  async "list-keys"({ setup }) {
    const keys = listKeys(await setup());
    const rows = keys.map(({ name, variable, source, masked = "-", signedIn }) => [
      name,
      signedIn ? "signed in" : masked,
      source ?? (variable ? `not set (${variable})` : "none needed"),
    ]);
    return { text: table([["PROVIDER", "KEY", "SOURCE"], ...rows]), data: keys };
  },

  login: async ({ setup, argument, output }) => ({
    text: await login(await setup(), argument, { visit: (url, code) => showPage(url, code, output) }),
  }),

  logout: async ({ setup, argument }) => ({ text: await removeKey(await setup(), argument) }),

  async models({ setup, flags: { provider, endpoint } }) {
    const models = await listModels(await setup(), { provider, endpoint });
    const legend = `* is the provider's default. Prices are USD a million tokens, as of ${PRICES_AS_OF}.`;
    return {
      text: `${table([["PROVIDER", "MODEL", "WINDOW", "IN", "OUT"], ...models.map(modelRow)])}\n\n${legend}`,
      data: models,
    };
  },

  async doctor({ flags }) {
    const findings = await examine({ cwd: flags.directory });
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
export async function runErrand(name: Name, invocation: Invocation, output: Output): Promise<number> {
  const setup = () => readSetup({ cwd: invocation.flags.directory }, (warning) => output.note(warning, "yellow"));
  const { text, data = { message: text }, code = EXIT.done } = await ERRANDS[name]({ ...invocation, setup, output });
  output.out(`${invocation.flags.json ? JSON.stringify(data) : stripEscapes(text)}\n`);
  return code;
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

function showPage(url: string, code: string | undefined, output: Output): void {
  output.note(`To sign in, open this page${code ? ` and enter ${code}` : ""}:\n\n  ${url}\n`);
  if (!process.stderr.isTTY || !/^https?:/.test(url)) return;
  // If there is no browser to open, the address is on the screen.
  spawn(process.platform === "darwin" ? "open" : "xdg-open", [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
