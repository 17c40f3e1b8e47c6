// The rule that "always" offers for an ordinary command: its program and subcommand, with any further arguments.
import { names } from "../shell/options.ts";
import { isJudged } from "../shell/programs/judge.ts";
import { byName, isInInstallFolder, isProjectTool } from "./installed.ts";
import { ANYWHERE } from "./rule.ts";

/**
 * A program that the policy knows has guarded uses, which a wildcard would admit too: `git stash drop`, `uv pip install`.
 * So only these of its subcommands are widened.
 */
const HARMLESS =
  /^(git (add|commit|status)|(npm|pnpm|yarn|bun) (test|start|run \w[\w:.-]*)|(pnpm|yarn) (build|check|dev|format|lint|typecheck)(:[\w:.-]+)?|cargo (toolbox|build|check|clippy|doc|fmt|nextest|run|test)|go (build|fmt|test|vet)|composer test)(?= |$)/;
/** They run whatever they are given, so their rule names the script or module. */
const INTERPRETER =
  /^(python[\d.]*|pypy[\d.]*|ipython|node(js)?|tsx|ts-node|vite-node|nodemon|zx|ruby|perl|php|lua(jit)?|Rscript|julia|elixir|tclsh|expect|pwsh|(ba|da|z|k|c|tc|fi)?sh)$/;
/** The words before the program that they start. */
const LAUNCHER =
  /^(npx|bunx|uvx|(npm|pnpm|yarn|bundle|composer) exec|(uv|poetry|pdm|pipenv|hatch|pipx|go|deno|coverage) run) /;
/** Their arguments are code, or any command. */
const RUNS_ARGUMENTS = names(
  "npx bunx uvx cross-env dotenv concurrently parallel tmux screen script gdb lldb psql mysql sqlite3 mongosh redis-cli",
);
const RUNS_TASKS = names("make gradle gradlew mvn mvnw rake just task invoke");
/** Tools whose first argument is a file, though it may look like a subcommand: `pytest tests`. */
const TAKES_FILES = names(
  `pytest mypy pyright black isort flake8 pylint tsc vue-tsc eslint prettier stylelint oxlint vitest jest mocha rspec
   rubocop phpunit shellcheck gofmt rustfmt ctest unittest`,
);
/** Subcommands whose arguments decide what is run or deleted. */
const RISKY_SUBCOMMANDS =
  /^(run|exec|x|dlx|eval|shell|env|sudo|xargs|git|curl)$|(^|[:_-])(rm|del|delete|remove|drop|destroy|clean|reset|purge|prune|kill|install|uninstall|publish|deploy|push|upload|release)($|[:_-])/;
const SUBCOMMAND = /^[a-z:][\w:-]*$/i;
const PLAIN = /^[\w.@/][\w.@/+:-]*$/;

/** `command` is one step of a line, as the parser spells it. Nothing if only the exact command is safe to offer. */
export function widerRule(command: string): string | undefined {
  const text = byName(command);
  const installed = isInInstallFolder(command) || isProjectTool(text.split(" ", 1)[0] ?? "");
  const start = startOf(text, installed);
  return start && `bash(${installed ? ANYWHERE : ""}${start} *)`;
}

/** The words that say what `text` does, whatever follows them. */
function startOf(text: string, installed: boolean): string | undefined {
  const known = HARMLESS.exec(text)?.[0];
  if (known) return known;
  const launcher = LAUNCHER.exec(text)?.[0] ?? "";
  const [program = "", ...args] = text.slice(launcher.length).split(" ");
  const kept = PLAIN.test(program) ? argumentsToKeep(program, args, installed || launcher !== "") : undefined;
  return kept && launcher + [program, ...kept].join(" ");
}

function argumentsToKeep(program: string, args: string[], installed: boolean): string[] | undefined {
  const name = program.slice(program.lastIndexOf("/") + 1).replace(/(?<=.)@.*/, "");
  if (INTERPRETER.test(name)) return scriptOf(args);
  if (isJudged(name) || RUNS_ARGUMENTS.includes(name)) return undefined;
  if (TAKES_FILES.includes(name)) return [];
  const subcommand = subcommandIn(args);
  // Of any other program on the PATH, too little is known to admit all that it can do.
  const needsSubcommand = RUNS_TASKS.includes(name) || (!installed && !program.includes("/"));
  return subcommand?.length === 0 && needsSubcommand ? undefined : subcommand;
}

function scriptOf([first = "", ...rest]: string[]): string[] | undefined {
  if (first === "--test") return [first];
  if (first === "-m") {
    const [module = "", ...args] = rest;
    if (!PLAIN.test(module) || /^(pdb|runpy|timeit|cProfile|profile|trace|code)$/.test(module)) return undefined;
    const kept = argumentsToKeep(module, args, true);
    return kept && [first, module, ...kept];
  }
  const subcommand = PLAIN.test(first) && !/^\/(dev|proc)\//.test(first) ? subcommandIn(rest) : undefined;
  return subcommand && [first, ...subcommand];
}

/** Empty if there is none, and nothing if the command should not be widened. */
function subcommandIn(args: string[]): string[] | undefined {
  const [first = ""] = args;
  if (args.some((word) => SUBCOMMAND.test(word) && (RISKY_SUBCOMMANDS.test(word) || INTERPRETER.test(word))))
    return undefined;
  if (/^["$`]/.test(first)) return undefined;
  if (SUBCOMMAND.test(first)) return [first];
  // `./gradlew -q test` has its subcommand further on, and `./gradlew --help` says nothing of what else it does.
  return args.some((word) => SUBCOMMAND.test(word) || /^(-h|--help|--version)$/.test(word)) ? undefined : [];
}
