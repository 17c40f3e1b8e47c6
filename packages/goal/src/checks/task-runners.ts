// The files of task runners other than make and the package managers, read by their indentation.
import { all, type Span, spansOf } from "../matches.ts";

/** A recipe or a variable, keyed by its name. */
interface Definition extends Span {
  isVariable?: boolean;
}

export interface TaskRunner {
  command: RegExp;
  /** Its options whose value is the next word. */
  valued?: RegExp;
  /** The names of its file, in the order in which it looks for them. */
  files: string[];
  definitionsIn(text: string): Definition[];
  /** The shell text in a recipe. */
  commandsIn(recipe: string): string[];
  /** The recipe that an operand asks for, if they differ. */
  nameOf?(operand: string): string;
  /** Without an operand it runs its first recipe, and not the one named `default`. */
  runsFirst?: boolean;
}

/** The indented lines that follow. */
const BODY = String.raw`(?:(?:\r?\n)+[ \t].*)*`;
const block = (head: RegExp, end = "") => new RegExp(`^(?:${head.source}).*${BODY}${end}`, "gm");
const asVariable = (span: Span): Definition => ({ ...span, isVariable: true });
const unquoted = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, "$2");
const quotedAfter = (call: RegExp) => (recipe: string) =>
  all(recipe, new RegExp(`${call.source}("[^"\\n]*"|'[^'\\n]*')`, "g")).map(unquoted);

const JUST_RECIPE = block(/(?:\[.*\]\r?\n)*@?([\w-]+)[^:\n]*:(?!=)|alias +([\w-]+) *:=/);
const JUST_VARIABLE = block(/(set +[\w-]+)|(?:export +)?([\w-]+) *:=/);
const RAKE_TASK = block(
  /(?:task|multitask|namespace|Rake::Task|[\w:]+Task\.(?:new|create))[ ([]+(?!do\b)[:"']?(\w+)|[\w:]*::(Test)Task\.|R(Spec)::Core::RakeTask\./,
  String.raw`(?:(?:\r?\n)+(?:end\b|\}))?`,
);
const INVOKE_TASK = block(
  /@(?:\w+\.)?task\b(?:.*\r?\n(?=[ \t)@]))*.*\r?\ndef (\w+)/,
  String.raw`(?:\r?\n\).*${BODY})?`,
);

/** The entries of a mapping at the top of a YAML file. */
function entriesOf(text: string, section: string): Span[] {
  const [whole] = spansOf(text, new RegExp(String.raw`^(${section}):.*(?:(?:\r?\n)+[ \t#].*)*`, "gm"));
  const indent = whole && /\n( +)[^\s#]/.exec(whole.text)?.[1];
  if (!whole || !indent) return [];
  const entry = new RegExp(String.raw`^${indent}["']?([\w:.-]+)["']?:(?=\s|$).*(?:(?:\r?\n)+${indent}[ \t].*)*`, "gm");
  return spansOf(whole.text, entry).map((span) => ({ ...span, start: whole.start + span.start }));
}

/** Whatever is no key of the task, since a command may be an item, a line of a block or the value of `cmd`. */
function taskCommands(recipe: string): string[] {
  const listed = recipe
    .replace(/^.*?:(?=\s|$)/, "")
    .replace(/^( *)(?:deps|desc|summary|sources|generates|aliases):.*(?:\r?\n\1[ -].*)*/gm, "")
    .replace(/\bcmds: *\[(.*)\]/g, (_, items: string) => items.replaceAll(",", "\n"));
  return listed
    .split("\n")
    .map((line) => unquoted(line.replace(/^\s*(- +)?(cmd: +)?/, "")))
    .filter((line) => !/^([\w-]+:( |$)|[|>]-?$|$)/.test(line));
}

export const TASK_RUNNERS: TaskRunner[] = [
  {
    command: /^just$/,
    valued: /^(-[fd]|--(justfile|working-directory|shell|color|dotenv-path))$/,
    files: ["justfile", "Justfile", ".justfile"],
    definitionsIn: (text) => [...spansOf(text, JUST_RECIPE), ...spansOf(text, JUST_VARIABLE).map(asVariable)],
    commandsIn: (recipe) => (/^\s+#!(?!.*sh\b)/m.test(recipe) ? [] : all(recipe, /^[ \t]+[@-]*(\S.*)/gm)),
    runsFirst: true,
  },
  {
    command: /^(go-)?task$/,
    valued: /^(-[tdoC]|--(taskfile|dir|output|concurrency))$/,
    files: ["yml", "yaml", "dist.yml", "dist.yaml"].flatMap((type) => [`Taskfile.${type}`, `taskfile.${type}`]),
    definitionsIn: (text) => [...entriesOf(text, "tasks"), ...entriesOf(text, "vars").map(asVariable)],
    commandsIn: taskCommands,
  },
  {
    command: /^rake$/,
    files: ["rakefile", "Rakefile", "rakefile.rb", "Rakefile.rb"],
    definitionsIn: (text) => spansOf(text, RAKE_TASK).map((span) => ({ ...span, key: span.key.toLowerCase() })),
    commandsIn: quotedAfter(/\bsh[ (]+/),
    nameOf: (operand) => operand.replace(/[:[].*/, "").toLowerCase(),
  },
  {
    command: /^inv(oke)?$/,
    files: ["tasks.py"],
    definitionsIn: (text) => spansOf(text, INVOKE_TASK),
    commandsIn: quotedAfter(/\.run\(\s*f?/),
    nameOf: (operand) => operand.replaceAll("-", "_"),
  },
];

/** A command that runs an entry of a table in a TOML or JSON file, whose name is the group. */
export const TABLE_TASK = /^(?:poe|mise(?: run| r)?|deno task|composer(?: run(?:-script)?)?)(?: -\S+)* (\w[\w:.-]*)/g;

/** The names that a definition may refer to. */
export const wordsIn = (text: string) =>
  new Set(text.replace(/^\s*(#|desc\b|summary:).*/gm, "").match(/[\w-]+(?::[\w-]+)*/g));

export interface Recipe {
  name: string;
  /** As shell text, with the file's own variables filled in. */
  commands: string[];
  /** The recipes that it names outside its commands. */
  needs: string[];
}

export function recipesOf({ definitionsIn, commandsIn }: TaskRunner, text: string): Recipe[] {
  const definitions = definitionsIn(text);
  const variables = definitions.filter(({ isVariable }) => isVariable);
  const values = new Map(variables.map(({ key, text }) => [key, unquoted(text.replace(/^[^:]*:=?/, ""))]));
  const recipes = definitions.filter(({ isVariable }) => !isVariable);
  const names = new Set(recipes.map(({ key }) => key));
  return recipes.map(({ key, text }) => {
    const commands = commandsIn(text);
    const words = wordsIn(commands.reduce((rest, command) => rest.replace(command, ""), text));
    return {
      name: key,
      commands: commands.map((line) => line.replace(/\{\{ *\.?([^{}]*?) *\}\}/g, (_, name) => values.get(name) ?? "")),
      needs: [...words].filter((word) => names.has(word)),
    };
  });
}
