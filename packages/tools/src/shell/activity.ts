import { readLine } from "./read-line.ts";

export interface CommandActivity {
  /** The paths that it writes or removes, as far as its text shows. */
  writes: string[];
  /** Whether it starts a program that does more than read, write or commit files, as a test or a build does. */
  runsProgram: boolean;
}

export function commandActivity(line: string, cwd: string, home: string): CommandActivity {
  const { steps, touches } = readLine(line, cwd, home);
  return {
    writes: touches.flatMap(({ kind, path }) => (kind === "write" ? path : [])),
    runsProgram: steps.some(
      ({ category, isFileUtility }) => category !== "read" && category !== "git" && !isFileUtility,
    ),
  };
}
