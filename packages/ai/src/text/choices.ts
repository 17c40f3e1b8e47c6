import { closest, distance } from "fastest-levenshtein";
import { UsageError } from "../usage-error.ts";

/** ` Did you mean "x"?` if one of `choices` is near to `given`, else nothing. */
export function didYouMean(given: string, choices: readonly string[]): string {
  const word = given.slice(0, 64).toLowerCase();
  const nearest =
    choices.find((choice) => word.length > 2 && choice.toLowerCase().startsWith(word)) ?? closest(word, choices);
  const near =
    nearest &&
    (nearest.toLowerCase().startsWith(word) || distance(word, nearest.toLowerCase()) <= Math.max(2, word.length / 3));
  return near ? ` Did you mean "${nearest}"?` : "";
}

/** The one of `choices` that `given` names, in any letter case. */
export function oneOf<Choice extends string>(what: string, given: string, choices: readonly Choice[]): Choice {
  const wanted = given.trim();
  const choice =
    choices.find((one) => one === wanted) ?? choices.find((one) => one.toLowerCase() === wanted.toLowerCase());
  if (choice !== undefined) return choice;
  const offered = choices.length > 0 ? `The choices are: ${choices.join(", ")}.` : "There are none.";
  throw new UsageError(`Unknown ${what} "${given}".${didYouMean(wanted, choices)} ${offered}`);
}
