import { all } from "../../matches.ts";
import { ifComplete, sum, type Tally, tally } from "../tally.ts";

/** Drops the module and line, since a legitimate change can move an inline test or a doctest. */
function shortName(listed: string): string {
  const [path = ""] = listed.replace(/^\S+ - (?!should panic)/, "").split(" ", 1);
  return path.split("::").at(-1) ?? path;
}

export function readCargoTest(text: string): Tally | undefined {
  const summary = all(text, /^test result: \w+\. \d+ passed;.*/gm).join("\n");
  if (!summary) return undefined;
  const passed = sum(summary, /(\d+) passed/g);
  const failed = sum(summary, /(\d+) failed/g);
  const names = all(text, /^test (\S.*?) \.\.\. (?!ignored)/gm);
  const failures = all(text, /^failures:\n((?: {4}.*\n)+)\ntest result: /gm).flatMap((list) => all(list, /\S.*/g));
  return tally({
    passed,
    failed,
    skipped: sum(summary, /(\d+) ignored/g),
    names: ifComplete(names.map(shortName), passed + failed),
    failing: ifComplete(failures.map(shortName), failed),
  });
}
