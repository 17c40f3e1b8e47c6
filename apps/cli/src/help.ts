import { FLAG_GROUPS, type Flag, SUBCOMMANDS, type Subcommand } from "./flags.ts";

export function help(): string {
  const groups = Object.entries<Record<string, Flag>>(FLAG_GROUPS).map(([title, flags]) => {
    const rows = Object.entries(flags).map(([name, { short, value = "", help }]) => {
      const usage = `${short ? `-${short},` : "   "} --${name} ${value}`;
      return `  ${usage.padEnd(30)}${help}`;
    });
    return [`${title}:`, ...rows].join("\n");
  });

  const commands = Object.entries<Subcommand>(SUBCOMMANDS).map(
    ([name, { argument = "", help }]) => `  ${`${name} ${argument}`.padEnd(30)}${help}`,
  );

  return `pi2, the coding agent that you can leave alone

Usage:
  pi2 --goal "add CSV export" --until "npm test"  Work until the command passes
  pi2 -p "fix the failing test" --mode yolo       Run one turn
  git diff | pi2 -p "review this"                 With piped input
  pi2 -c -p "now add a test for it"               Continue the last session
  pi2                                             Open the console

Subcommands:
${commands.join("\n")}

${groups.join("\n\n")}

Exit codes:
  0 answered, 1 failed, 2 wrong usage or config, 3 stuck, 4 a limit ran out, 5 the budget ran out, 128+n signal n
`;
}
