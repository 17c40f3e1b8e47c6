import { parseArgs } from "node:util";
import { didYouMean, UsageError } from "@pi2/sdk";
import { FLAGS, type Invocation, SUBCOMMANDS, type Subcommand } from "./flags.ts";

export function parseArguments(args: string[]): Invocation {
  const options = Object.entries(FLAGS).map(([name, { short, value }]) => [
    name,
    { type: value ? "string" : "boolean", ...(short && { short }) },
  ]);
  // Not strict, which would refuse a prompt that starts with a dash, and word its errors for programmers.
  const { tokens, positionals } = parseArgs({
    args,
    options: Object.fromEntries(options),
    strict: false,
    tokens: true,
  });
  const flags: Record<string, unknown> = {};

  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const flag = Object.hasOwn(FLAGS, name) ? FLAGS[name] : undefined;
    if (!flag) {
      const hint = didYouMean(
        rawName,
        Object.keys(FLAGS).map((known) => `--${known}`),
      );
      throw new UsageError(`Unknown flag ${rawName}.${hint} See pi2 --help.`);
    }
    const swallowedFlag = !inlineValue && /^(-[a-zA-Z]|--[a-z-]+(=\S*)?)$/.test(value ?? "");
    if (flag.value && (value === undefined || swallowedFlag))
      throw new UsageError(`${rawName} needs a value: ${rawName} ${flag.value}`);
    if (!flag.value && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    flags[name] = flag.read(value ?? "", rawName, flags[name]);
  }

  return { ...subcommand(positionals, flags), flags };
}

function subcommand([name = "chat", ...rest]: string[], flags: Record<string, unknown>): Omit<Invocation, "flags"> {
  // It may be the key itself, so it is not shown.
  if (flags["set-key"] && (name !== "chat" || rest.length > 0))
    throw new UsageError("--set-key reads the key from stdin, so that it stays out of your shell's history.");
  const quotes = 'Give a prompt in quotes: pi2 -p "fix the test"';
  if (!Object.hasOwn(SUBCOMMANDS, name) || (name !== "chat" && flags.print !== undefined)) {
    const hint = flags.print === undefined ? didYouMean(name, Object.keys(SUBCOMMANDS)) : "";
    throw new UsageError(`Unexpected argument "${name}".${hint || ` ${quotes}`}`);
  }
  const command = name as Invocation["command"];
  const { argument }: Subcommand = SUBCOMMANDS[command];
  const missing = rest.length === 0 && argument !== undefined && !argument.startsWith("[");
  if (!flags.help && (missing || rest.length > (argument ? 1 : 0)))
    throw new UsageError(`Usage: pi2 ${name} ${argument ?? ""}`.trimEnd());
  return { command, argument: rest[0] ?? "" };
}
