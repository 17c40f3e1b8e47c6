import { oneOf } from "@pi2/client";
import { FLAG_GROUPS, FLAGS, type Flag } from "./flags.ts";
import { POD_ACTIONS } from "./pods/actions.ts";
import { SUBCOMMAND_NAMES, SUBCOMMANDS, type SubcommandName } from "./subcommand-table.ts";

type Row = [usage: string, meaning: string];

const EXAMPLES = {
  pi2: "Open the console",
  'pi2 --goal "add CSV export" --until "npm test"': "Work until the command passes",
  'pi2 -p "fix the failing test" --mode auto': "One turn, with a sandbox",
  'git diff | pi2 -p "review this"': "With piped input",
  'pi2 -c -p "now add a test for it"': "Continue the last session",
  "pi2 undo": "Take the last turn back",
  "pi2 --provider ollama -m qwen3": "Choose the model",
  "pi2 --set-key anthropic": "Store a key",
};

const EXIT_CODES: Row[] = [
  ["0", "An answer was given, or the goal is done"],
  ["1", "It failed"],
  ["2", "Wrong usage or config"],
  ["3", "It was stuck"],
  ["4", "--max-turns, --max-calls or --max-time ran out"],
  ["5", "--budget or --max-tokens-total ran out"],
  ["6", "The goal's checks pass, but a person must review the work"],
  ["7", "The model is blocked, and says what it needs"],
  ["128+n", "Signal n"],
];

const POD_ROWS = Object.entries(POD_ACTIONS).map(([name, { usage, help }]): Row => [`${name} ${usage}`, help]);

export function flagRow(name: string, { short = "", value, help }: Flag): Row {
  const spellings = [...[...short].map((letter) => `-${letter}`), `--${name}`].join(", ");
  return [value ? `${spellings} ${value}` : spellings, help];
}

export function subcommandRow(name: SubcommandName): Row {
  const { argument, help } = SUBCOMMANDS[name];
  return [argument ? `${name} ${argument}` : name, help];
}

/** For pi2 as a whole, or for the subcommand that `topic` names. */
export function help(topic: string, columns: number): string {
  const name = oneOf("subcommand", topic || "chat", SUBCOMMAND_NAMES);
  const section = (title: string, rows: Row[], width?: number) =>
    rows.length > 0 ? [`${title}:\n${aligned(rows, columns, width)}`] : [];

  if (name !== "chat") {
    const { ownFlags = [], examples = {} } = SUBCOMMANDS[name];
    const [usage, meaning] = subcommandRow(name);
    return page([
      `Usage: pi2 ${usage}\n\n${wrap(`${meaning}.`, columns).join("\n")}`,
      ...section("Actions", name === "pods" ? POD_ROWS : []),
      ...section(
        "Flags",
        ownFlags.map((flag) => flagRow(flag, FLAGS[flag] as Flag)),
      ),
      ...section(
        "Examples",
        Object.entries(examples).map(([line, does]) => [`pi2 ${line}`, does]),
      ),
      "pi2 --help lists the flags that all subcommands share.",
    ]);
  }
  const width = 26;
  return page([
    "pi2, the coding agent that you can leave alone\n\nUsage: pi2 [SUBCOMMAND] [FLAGS]",
    ...section("Examples", Object.entries(EXAMPLES)),
    ...section("Subcommands", SUBCOMMAND_NAMES.map(subcommandRow), width),
    ...Object.entries<Record<string, Flag>>(FLAG_GROUPS).flatMap(([title, flags]) =>
      section(
        title,
        Object.entries(flags).map((flag) => flagRow(...flag)),
        width,
      ),
    ),
    ...section("Exit codes", EXIT_CODES),
  ]);
}

const page = (parts: string[]) => `${parts.join("\n\n")}\n`;

function aligned(rows: Row[], columns: number, width = Math.max(...rows.map(([usage]) => usage.length))): string {
  const indent = " ".repeat(width + 4);
  return rows
    .map(
      ([usage, meaning]) => `  ${usage.padEnd(width)}  ${wrap(meaning, columns - indent.length).join(`\n${indent}`)}`,
    )
    .join("\n");
}

function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(20, width) - 1}}(?= |$)|\\S+`, "g")) ?? [];
}
