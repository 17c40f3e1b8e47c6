import { parseArgs } from "node:util";
import { didYouMean, UsageError } from "@pi2/sdk";
import { FLAGS, type Flags } from "./flags.ts";

export function parseArguments(args: string[]): Flags {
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

  const [stray] = positionals[0] === "chat" ? positionals.slice(1) : positionals;
  if (stray !== undefined)
    throw new UsageError(`Unexpected argument "${stray}". Give a prompt in quotes: pi2 -p "fix the test"`);
  return flags;
}
