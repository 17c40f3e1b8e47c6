// What is compared: pi2 with some flags, or another agent's command.
import { didYouMean, UsageError } from "../packages/ai/src/text/index.ts";

export interface Variant {
  name: string;
  kind: "print" | "goal" | "command";
  /** As a shell reads it: pi2's further flags, or the whole command. */
  text: string;
}

export const PRESETS: Record<string, string> = {
  print: "-p",
  "print-no-reminder": "-p --check-reminder off",
  goal: "--goal",
  "goal-no-reminder": "--goal --check-reminder off",
  "goal-no-fresh-start": "--goal --fresh-start off",
  "goal-no-reviewer": "--goal --reviewer off",
  "goal-reviewer": "--goal --reviewer on",
  attempts: "--goal --attempts 4",
};

function split(flag: string, definition: string): [name: string, text: string] {
  const [, name, text] = /^([a-z\d][\w.+-]{0,63})=\s*(\S.*)$/is.exec(definition.trim()) ?? [];
  if (name && text) return [name, text];
  const form = flag === "--agent" ? "NAME=COMMAND" : "NAME=FLAGS";
  throw new UsageError(`${flag} takes ${form}, with a name of letters, digits and dashes, not "${definition}".`);
}

function ofPi2(name: string, flags: string): Variant {
  const [, way, text = ""] = /^(-p|--print|--goal)(?:\s+(-.*))?$/s.exec(flags) ?? [];
  if (!way) throw new UsageError(`The variant ${name} must be -p or --goal, and then only flags, not "${flags}".`);
  return { name, kind: way === "--goal" ? "goal" : "print", text };
}

function preset(given: string): Variant {
  const name = given.trim().toLowerCase();
  const names = Object.keys(PRESETS);
  if (names.includes(name)) return ofPi2(name, PRESETS[name] ?? "");
  throw new UsageError(`There is no variant "${given}".${didYouMean(name, names)} Choose from ${names.join(", ")}.`);
}

export function readVariants(ofPi2s: string[], commands: string[]): Variant[] {
  const variants = [
    ...ofPi2s.flatMap((one) => (one.includes("=") ? ofPi2(...split("--variant", one)) : one.split(",").map(preset))),
    ...commands.map((one): Variant => {
      const [name, text] = split("--agent", one);
      if (!/\$\{?PROMPT\b/.test(text))
        throw new UsageError(`--agent ${name} must use "$PROMPT". Put it in single quotes.`);
      return { name, kind: "command", text };
    }),
  ];
  const twice = variants.find(({ name }, index) => variants.findIndex((one) => one.name === name) < index);
  if (twice) throw new UsageError(`Two variants are named ${twice.name}. Rename one.`);
  return variants.length > 0 ? variants : [preset("print")];
}

/** The words of pi2's flags that may name another provider. */
export const targetsIn = (flags: string) =>
  [...flags.matchAll(/--(?:attempts|reviewer|fallback)['"]?[ =](\S+)/g)].flatMap(([, list = ""]) =>
    list.replace(/['"]/g, "").split(/[,@]/),
  );
