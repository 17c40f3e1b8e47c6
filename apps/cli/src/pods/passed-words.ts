import { FLAGS } from "../flags.ts";

/**
 * Parts the arguments of `pi2 pods` from those that it passes on: an ssh line, a command, or what follows `--`.
 * Their flags would otherwise be read as ours, as `-p` is. `positions`: where the first three positionals are.
 */
export function splitPassed(args: string[], positions: number[]): { own: string[]; passed: string[] } {
  const [, action = -1, third = args.length] = positions;
  const dashes = args.includes("--") ? args.indexOf("--") : args.length;
  const name = args[action]?.toLowerCase();
  if (name === "exec" && third < dashes) return { own: args.slice(0, third), passed: args.slice(third) };

  const [own, passed]: [string[], string[]] = [[], []];
  for (const [index, word] of args.slice(0, dashes).entries()) {
    // ssh has no long options.
    const isOurs =
      word.startsWith("--") || word === "-h" || FLAGS[/^--(.+)/.exec(args[index - 1] ?? "")?.[1] ?? ""]?.value;
    (name === "add" && index > third && !isOurs ? passed : own).push(word);
  }
  return { own, passed: [...passed, ...args.slice(dashes + 1)] };
}
