// Reading a program's arguments. Lists of options are written as one string, such as "-o --output".
import { type Arg, literal } from "./words.ts";

export const names = (list: string) => list.split(/\s+/).filter(Boolean);

const isOption = ({ value = "" }: Arg) => /^-./.test(value);

/** Errs towards yes: it sees `-o` in `-no`, and `--output` in `--out=x`. */
export function has(args: Arg[], options: string): boolean {
  const wanted = names(options);
  return args.some(({ value = "" }) => {
    const long = /^--[^=]+/.exec(value)?.[0];
    if (long) return wanted.some((option) => option.startsWith(long));
    const letters = /^-(\w+)/.exec(value)?.[1] ?? "";
    return wanted.some((option) => option === value || (option.length === 2 && letters.includes(option.charAt(1))));
  });
}

interface Parsed {
  operands: Arg[];
  /** The values given to any of these options. */
  values(options: string): Arg[];
  /** Whether a word that is not an option's value may hide an option. */
  unsure: boolean;
}

/** `valued` are the options that take a value. With `leading`, the first operand ends the options. */
export function parseOptions(args: Arg[], valued = "", leading = false): Parsed {
  const takesValue = new Set(names(valued));
  const operands: Arg[] = [];
  const given: [string, Arg][] = [];
  let unsure = false;
  let ended = false;
  const rest = args.values();
  for (const arg of rest) {
    if (ended || !isOption(arg)) {
      operands.push(arg);
      unsure ||= !ended && arg.mayBeOption;
      ended ||= leading;
    } else if (arg.value === "--") ended = true;
    else {
      const [option, attached] = splitOption(arg.value ?? "", takesValue);
      const value = attached ? literal(attached) : takesValue.has(option) && rest.next().value;
      if (value) given.push([option, value]);
    }
  }
  const values = (options: string) =>
    given.flatMap(([option, value]) => (names(options).includes(option) ? value : []));
  return { operands, values, unsure };
}

function splitOption(word: string, takesValue: Set<string>): [option: string, attached?: string] {
  const equals = word.indexOf("=");
  if (word.startsWith("--")) return equals === -1 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
  const at = [...word].findIndex((letter) => takesValue.has(`-${letter}`));
  return at === -1 ? [word] : [`-${word[at]}`, word.slice(at + 1)];
}
