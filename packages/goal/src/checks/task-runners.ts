// The files of task runners other than make and the package managers.
import picomatch from "picomatch";
import { all, type Span } from "../matches.ts";
import { type Block, blocksOf, innerBlocksOf } from "./indented-blocks.ts";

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
  /** The recipe in this file that an operand asks for, if they differ. */
  nameOf?(operand: string, text: string): string;
  /** What it runs without an operand, if not the recipe named `default`. */
  defaultIn?(text: string): string | undefined;
}

/** The block as a definition, if one of `patterns` finds a name in its first line. */
function named({ start, text, head }: Block, ...patterns: RegExp[]): Definition[] {
  const key = patterns.map((pattern) => pattern.exec(head)?.groups?.name).find(Boolean);
  return key ? [{ key, start, text }] : [];
}

const asVariable = (span: Span): Definition => ({ ...span, isVariable: true });
const unquoted = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, "$2");
const quotedAfter = (call: RegExp) => (recipe: string) =>
  all(recipe, new RegExp(`${call.source}("[^"\\n]*"|'[^'\\n]*')`, "g")).map(unquoted);

const JUST_ATTRIBUTE = /^\[/;
const JUST_DEFAULT_ATTRIBUTE = /^\[(.*, *)?default *[,\]]/m;
const JUST_RECIPE = /^@?(?<name>[\w-]+)[^:]*:(?!=)/;
const JUST_ALIAS = /^alias +(?<name>[\w-]+) *:=/;
const JUST_SETTING = /^(?<name>set +[\w-]+)/;
const JUST_VARIABLE = /^(export +)?(?<name>[\w-]+) *:=/;
const JUST_COMMAND = /^[ \t]+[@-]*(\S.*)/gm;
const OTHER_LANGUAGE = /^\s+#!(?!.*sh\b)/m;

const JUST: TaskRunner = {
  command: /^just$/,
  valued: /^(-[fd]|--(justfile|working-directory|shell|color|dotenv-path))$/,
  files: ["justfile", "Justfile", ".justfile"],
  definitionsIn: (text) =>
    blocksOf(text, JUST_ATTRIBUTE).flatMap((block) => [
      ...named(block, JUST_RECIPE, JUST_ALIAS),
      ...named(block, JUST_SETTING, JUST_VARIABLE).map(asVariable),
    ]),
  commandsIn: (recipe) => (OTHER_LANGUAGE.test(recipe) ? [] : all(recipe, JUST_COMMAND)),
  defaultIn(text) {
    const recipes = blocksOf(text, JUST_ATTRIBUTE).flatMap((block) => named(block, JUST_RECIPE));
    return (recipes.find((recipe) => JUST_DEFAULT_ATTRIBUTE.test(recipe.text)) ?? recipes[0])?.key;
  },
};

const YAML_KEY = /^["']?(?<name>[\w:.*/-]+)["']?:(?=\s|$)/;
/** The fields of a task that hold no command. */
const TASK_DESCRIPTION = /^(deps|desc|summary|sources|generates|aliases):/;
const TASK_INLINE_COMMANDS = /\bcmds: *\[(.*)\]/g;
const TASK_BEFORE_COMMAND = /^\s*(- +)?(cmd: +)?/;
/** A key, the start of a block of text, a comment or nothing. */
const YAML_STRUCTURE = /^([\w-]+:( |$)|[|>]-?$|#|$)/;

/** The entries of a mapping at the top of a YAML file. */
const entriesOf = (text: string, section: string) =>
  blocksOf(text)
    .filter(({ head }) => head.startsWith(`${section}:`))
    .flatMap(innerBlocksOf)
    .flatMap((block) => named(block, YAML_KEY));

const fieldsOf = (task: string) => blocksOf(task).flatMap(innerBlocksOf);

/** Whatever is no key of the task, since a command may be an item, a line of a block or the value of `cmd`. */
function taskCommands(task: string): string[] {
  const shorthand = blocksOf(task).map(({ head }) => head.replace(YAML_KEY, ""));
  const fields = fieldsOf(task).filter(({ head }) => !TASK_DESCRIPTION.test(head));
  return [...shorthand, ...fields.map(({ text }) => text)]
    .flatMap((text) =>
      text.replace(TASK_INLINE_COMMANDS, (_, items: string) => items.replaceAll(",", "\n")).split("\n"),
    )
    .map((line) => unquoted(line.replace(TASK_BEFORE_COMMAND, "")))
    .filter((line) => !YAML_STRUCTURE.test(line));
}

/** A task also answers to its aliases, and its name may have wildcards. */
function taskName(operand: string, text: string): string {
  const tasks = entriesOf(text, "tasks");
  const hasAlias = (task: Span) =>
    fieldsOf(task.text).some((field) => field.head.startsWith("aliases:") && wordsIn(field.text).has(operand));
  const task =
    tasks.find(({ key }) => key === operand) ??
    tasks.find(hasAlias) ??
    tasks.find(({ key }) => picomatch.isMatch(operand, key));
  return task?.key ?? operand;
}

const TASK: TaskRunner = {
  command: /^(go-)?task$/,
  valued: /^(-[tdoC]|--(taskfile|dir|output|concurrency))$/,
  files: ["yml", "yaml", "dist.yml", "dist.yaml"].flatMap((type) => [`Taskfile.${type}`, `taskfile.${type}`]),
  definitionsIn: (text) => [...entriesOf(text, "tasks"), ...entriesOf(text, "vars").map(asVariable)],
  commandsIn: taskCommands,
  nameOf: taskName,
};

const RAKE_DEFINES = /task|multitask|namespace|Rake::Task|[\w:]+Task\.(new|create)/;
const RAKE_TASK = new RegExp(String.raw`^(${RAKE_DEFINES.source})[ ([]+(?!do\b)[:"']?(?<name>\w+)`);
/** Given no name, these define `test` and `spec`. */
const RAKE_UNNAMED_TASKS = [/^[\w:]*::(?<name>Test)Task\./, /^R(?<name>Spec)::Core::RakeTask\./];

/** They may stand inside an `if` or a `begin`. A namespace counts as one task. */
function rakeTasks(block: Block): Definition[] {
  const [task] = named(block, RAKE_TASK, ...RAKE_UNNAMED_TASKS);
  return task ? [{ ...task, key: task.key.toLowerCase() }] : innerBlocksOf(block).flatMap(rakeTasks);
}

const RAKE: TaskRunner = {
  command: /^rake$/,
  files: ["rakefile", "Rakefile", "rakefile.rb", "Rakefile.rb"],
  definitionsIn: (text) => blocksOf(text).flatMap(rakeTasks),
  commandsIn: quotedAfter(/\bsh[ (]+/),
  nameOf: (operand) => operand.replace(/[:[].*/, "").toLowerCase(),
};

const PYTHON_DECORATOR = /^@/;
const PYTHON_FUNCTION = /^def (?<name>\w+)/;
const INVOKE_DECORATOR = /^@(\w+\.)?task\b/m;

const INVOKE: TaskRunner = {
  command: /^inv(oke)?$/,
  files: ["tasks.py"],
  definitionsIn: (text) =>
    blocksOf(text, PYTHON_DECORATOR)
      .filter((block) => INVOKE_DECORATOR.test(block.text))
      .flatMap((block) => named(block, PYTHON_FUNCTION)),
  commandsIn: quotedAfter(/\.run\(\s*f?/),
  nameOf: (operand) => operand.replaceAll("-", "_"),
};

export const TASK_RUNNERS = [JUST, TASK, RAKE, INVOKE];

/** A command that runs an entry of a table in a TOML or JSON file, whose name is the group. */
export const TABLE_TASK = /^(?:poe|mise(?: run| r)?|deno task|composer(?: run(?:-script)?)?)(?: -\S+)* (\w[\w:.-]*)/g;

/** Comments, descriptions, and the attributes of just that only label a recipe. */
const PROSE_LINE = /^\s*(#|desc\b|summary:|\[(group|doc)\b).*/gm;
const WORD = /[\w-]+(?::[\w-]+)*/g;
const UP_TO_VALUE = /^[^:]*:=?/;
/** `{{ name }}` in just, and `{{.NAME}}` in Task. */
const PLACEHOLDER = /\{\{ *\.?([^{}]*?) *\}\}/g;

/** The names that a definition may refer to. */
export const wordsIn = (text: string) => new Set(text.replace(PROSE_LINE, "").match(WORD));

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
  const values = new Map(variables.map(({ key, text }) => [key, unquoted(text.replace(UP_TO_VALUE, ""))]));
  const recipes = definitions.filter(({ isVariable }) => !isVariable);
  const names = new Set(recipes.map(({ key }) => key));
  return recipes.map(({ key, text }) => {
    const commands = commandsIn(text);
    const words = wordsIn(commands.reduce((rest, command) => rest.replace(command, ""), text));
    return {
      name: key,
      commands: commands.map((line) => line.replace(PLACEHOLDER, (_, name) => values.get(name) ?? "")),
      needs: [...words].filter((word) => word !== key && names.has(word)),
    };
  });
}
