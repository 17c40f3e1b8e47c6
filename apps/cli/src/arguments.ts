import { parseArgs } from "node:util";
import { didYouMean } from "@pi2/ai/text";
import { UsageError } from "@pi2/sdk";
import { flagsOf, RESUMABLE_GOAL_OPTIONS } from "./declared-flags.ts";
import { FLAG_GROUPS, FLAGS, type Flags } from "./flags.ts";
import { splitPassed } from "./pods/passed-words.ts";
import { SUBCOMMAND_NAMES, SUBCOMMANDS, type SubcommandName } from "./subcommand-table.ts";

export interface Invocation {
  command: SubcommandName;
  argument: string;
  secondArgument?: string;
  /** For `pods`: the words that go to ssh, vLLM or the pod's shell. */
  passed?: string[];
  flags: Flags;
}

export function parseArguments(given: string[]): Invocation {
  const options = Object.entries(FLAGS).map(([name, { short, value }]) => [
    name,
    { type: value ? "string" : "boolean", ...(short && { short: short[0] }) },
  ]);
  // After `undo`, --goal is a switch.
  const undoesGoal = given.slice(0, Math.max(0, given.indexOf("--goal"))).includes("undo");
  const args = undoesGoal ? given.map((word) => (word === "--goal" ? "--goal=last" : word)) : given;
  // Not strict, which would refuse a prompt that starts with a dash, and word its errors for programmers.
  const parse = (words: string[]) =>
    parseArgs({ args: words, options: Object.fromEntries(options), strict: false, tokens: true });
  const whole = parse(args);
  const positions = whole.tokens.flatMap(({ kind, index }) => (kind === "positional" ? index : []));
  const split = whole.positionals[0] === "pods" ? splitPassed(args, positions) : undefined;
  const { tokens, positionals } = split ? parse(split.own) : whole;
  const flags: Record<string, unknown> = {};

  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value, inlineValue } = token;
    // parseArgs knows only one letter for each.
    const lettered =
      /^-\w$/.test(rawName) && Object.keys(FLAGS).find((name) => FLAGS[name]?.short?.includes(rawName.slice(1)));
    const name = lettered || token.name;
    const flag = Object.hasOwn(FLAGS, name) ? FLAGS[name] : undefined;
    if (!flag) {
      const hint = didYouMean(
        rawName,
        Object.keys(FLAGS).map((known) => `--${known}`),
      );
      const forVllm = split && positionals[1] === "start" ? " Flags for vLLM go after a -- of their own." : "";
      throw new UsageError(`Unknown flag ${rawName}.${hint}${forVllm} See pi2 --help.`);
    }
    const swallowedFlag = !inlineValue && /^(-[a-zA-Z]|--[a-z-]+(=\S*)?)$/.test(value ?? "");
    if (flag.value && (value === undefined || swallowedFlag))
      throw new UsageError(`${rawName} needs a value: ${rawName} ${flag.value}`);
    if (!flag.value && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    flags[name] = flag.read(value ?? "", rawName, flags[name]);
  }

  const invocation = { ...subcommand(positionals, flags), ...(split && { passed: split.passed }), flags };
  if (flags.help) return invocation;
  checkOwnFlags(invocation);
  if (invocation.command === "resume") flags["resume-goal"] = true;
  if (invocation.command === "chat" || invocation.command === "resume") checkGoalFlags(flags);
  if (
    flags.detach &&
    !(
      invocation.command === "resume" ||
      (invocation.command === "chat" && (flags.print !== undefined || flags.goal || flags["resume-goal"]))
    )
  )
    throw new UsageError("--detach needs work to do: -p TEXT, --goal TEXT or pi2 resume. In the console, use /detach.");
  if (flags["keep-jobs"] && (flags.goal || flags["resume-goal"]))
    throw new UsageError("A goal stops its jobs before each check, so it cannot take --keep-jobs. Use it with -p.");
  if (flags["keep-jobs"] && flags.detach)
    throw new UsageError("A detached run could not tell you which jobs it has left. Give --keep-jobs or --detach.");
  return invocation;
}

function checkOwnFlags({ command, flags }: Invocation): void {
  for (const name of Object.keys(flags)) {
    const owners = SUBCOMMAND_NAMES.filter((one) => SUBCOMMANDS[one].ownFlags?.some((own) => own === name));
    if (owners.length === 0 || owners.includes(command)) continue;
    const named = owners.toSorted().map((owner) => `pi2 ${owner}`);
    throw new UsageError(`--${name} belongs to ${named.join(" and ")}. See ${named[0]} --help.`);
  }
}

const RESUMABLE = ["resume-goal", ...Object.keys(flagsOf(RESUMABLE_GOAL_OPTIONS))];

/** A flag that would do nothing is a mistake, and better found now than in the morning. */
function checkGoalFlags(flags: Flags): void {
  const used = Object.keys(FLAG_GROUPS.Goals).filter((name) => name in flags);
  if (used.length === 0) return;
  const fixed = used.find((name) => !RESUMABLE.includes(name));
  if (flags["resume-goal"] && fixed)
    throw new UsageError(`A resume goes on with the goal as it was given, so it cannot take --${fixed}.`);
  if (!flags["resume-goal"] && !flags.goal)
    throw new UsageError(`--${used[0]} belongs to a goal: pi2 --goal TEXT --until COMMAND`);
  if (flags.goal && flags.workers && !flags.parallel) throw new UsageError("--workers needs --parallel.");
  if (flags.cluster && !flags.parallel) throw new UsageError("--cluster needs --parallel.");
  if (flags.cluster && !flags.remote)
    throw new UsageError("--cluster needs a git remote that every machine can reach, such as: --remote origin");
  if (flags.remote && !flags.cluster) throw new UsageError("--remote needs --cluster.");
  if (flags.print !== undefined) throw new UsageError("-p runs one turn, and a goal runs many. Give one or the other.");
}

function subcommand([name = "chat", ...rest]: string[], flags: Record<string, unknown>): Omit<Invocation, "flags"> {
  // It may be the key itself, so it is not shown.
  if (flags["set-key"] && (name !== "chat" || rest.length > 0))
    throw new UsageError("--set-key reads the key from stdin, so that it stays out of your shell's history.");
  const quotes = 'Give a prompt in quotes: pi2 -p "fix the test"';
  if (!Object.hasOwn(SUBCOMMANDS, name) || (name !== "chat" && flags.print !== undefined)) {
    const hint = flags.print === undefined ? didYouMean(name, SUBCOMMAND_NAMES) : "";
    throw new UsageError(`Unexpected argument "${name}".${hint || ` See pi2 --help. ${quotes}`}`);
  }
  const command = name as SubcommandName;
  const { argument, takesTwo } = SUBCOMMANDS[command];
  const missing = rest.length === 0 && argument !== undefined && !argument.startsWith("[");
  if (!flags.help && (missing || rest.length > (takesTwo ? 2 : argument ? 1 : 0)))
    throw new UsageError(`Usage: pi2 ${name} ${argument ?? ""}`.trimEnd());
  return { command, argument: rest[0] ?? "", ...(takesTwo && { secondArgument: rest[1] }) };
}
