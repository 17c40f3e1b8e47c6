// Walks the syntax tree of a command line, and finds each command in it and the folder that it runs in.
import { existsSync } from "node:fs";
import { type AndOr, type Assignment, type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";
import { LineAnalysis, locate } from "./line-analysis.ts";
import { parseOptions } from "./options.ts";
import type { CommandCategory, Finding } from "./programs/finding.ts";
import { judge } from "./programs/judge.ts";
import { isLoopback } from "./programs/network.ts";
import { filtersOf, sweepOf } from "./sweeps.ts";
import { BRANCHES, forks, runsHiddenCode } from "./syntax.ts";
import { type Arg, expand, literal, type Scope, UNKNOWN, unknown } from "./words.ts";

/** How deep one program may start another, and how many folders are followed at once. */
const MAX_DEPTH = 12;
const MAX_FOLDERS = 16;
const DECLARES = /^(export|declare|typeset|local|readonly)$/;

/** `earlier` are lines that the same shell has run, which may have changed its folder and its variables. */
export function readLine(line: string, cwd: string, home: string, earlier: string[] = []): LineAnalysis {
  const variables = new Map<string, string[]>();
  let folders = [cwd];
  const read = (source: string) => {
    const walk = new Walk(source, { home, folders, variables });
    try {
      walk.script(source);
    } catch (error) {
      // Nesting deep enough to overflow the stack.
      if (!(error instanceof RangeError)) throw error;
      walk.analysis.note("unparsable");
    }
    return walk;
  };
  for (const source of earlier) folders = read(source).folders;
  const walk = read(line);
  // In a loop, a variable may have a value that is given further down.
  return (variables.size > 0 ? read(line) : walk).analysis.settle();
}

class Walk {
  readonly analysis = new LineAnalysis();
  readonly #line: string;
  readonly #scope: Scope;
  /** The commands whose input comes from a pipe. */
  readonly #piped = new Set<SyntaxNode>();
  #depth = 0;

  constructor(line: string, scope: Omit<Scope, "afford">) {
    this.#line = line;
    this.#scope = { ...scope, afford: this.analysis.afford };
  }

  /** Where the shell may be by now. */
  get folders(): string[] {
    return this.#scope.folders;
  }

  script(source: string): void {
    this.#visit(parse(source));
  }

  readonly #visit = (node: SyntaxNode): void => {
    if (runsHiddenCode(node)) this.analysis.note("run");
    if (node.type === "Script" && node.errors?.length) this.analysis.note("unparsable");
    if (node.type === "For" || node.type === "Select") {
      const values = node.wordlist?.flatMap((word) => expand(word, this.#scope).guesses);
      this.#assign(`${node.name.value}=`, false, values ?? [UNKNOWN]);
    }

    if (node.type === "Pipeline") for (const command of node.commands.slice(1)) this.#piped.add(command);
    if (node.type === "AndOr") this.#chain(node);
    // The shell opens the files first, before any `cd` inside.
    else if (node.type === "Redirected") [...node.redirects, node.command].forEach(this.#visit);
    else {
      forEachChild(node, (child) => {
        const before = this.#scope.folders;
        this.#visit(child);
        if (forks(node)) this.#scope.folders = before;
        else if (BRANCHES.has(node.type)) this.#mayBeIn(before);
      });
    }

    if (node.type === "Command") this.#command(node);
    if (node.type === "Redirect") this.#redirect(node);
  };

  #chain({ commands, operators }: AndOr): void {
    const ends = new Set<string>();
    commands.forEach((command, at) => {
      if (operators[at - 1] === "||") this.#mayBeIn(ends);
      this.#visit(command);
      for (const folder of this.#scope.folders) ends.add(folder);
    });
    this.#mayBeIn(ends);
  }

  #mayBeIn(others: Iterable<string>): void {
    const folders = [...new Set([...this.#scope.folders, ...others])];
    this.#scope.folders = folders.length > MAX_FOLDERS ? [`/${UNKNOWN}`] : folders;
  }

  #command(command: Command): void {
    const { name, prefix, args, redirects } = command;
    for (const item of prefix) if (item.type === "Assignment") this.#assignment(item, name !== undefined);
    if (!name) return;
    if (DECLARES.test(name.value)) {
      for (const arg of args) {
        if (arg.type === "Assignment") this.#assignment(arg, name.value === "export");
        else this.analysis.note("run", `${name.value} ${arg.text}`);
      }
      return;
    }
    const words = [name, ...args].map((word) =>
      word.type === "Word" ? expand(word, this.#scope) : unknown(word.text),
    );
    this.#run(words, inputOf(redirects, this.#scope), this.#piped.has(command));
  }

  #run(words: Arg[], input?: Arg, piped = false): void {
    const [program, ...args] = words;
    if (!program) return;
    const name = program.value;
    if (name === undefined || this.#depth > MAX_DEPTH) {
      this.analysis.note("unparsable");
      return;
    }
    const before = this.#scope.folders;
    const exists = (path: string) => locate(path, before).some(existsSync);
    const finding = this.#builtIn(name, args) ?? judge(name, args, { line: this.#line, input, exists });
    const { enters = [], sets = [], runs = [], script } = finding;
    for (const folder of enters) this.#enter(folder);
    this.analysis.addCommand(words, finding, this.#scope.folders, input !== undefined);
    const sweep = sweepOf(name, args, finding, piped || input !== undefined);
    if (sweep)
      this.analysis.touch("list", sweep.folders, this.#scope.folders, {
        sweep: sweep.reach,
        filters: filtersOf(name, args),
      });
    for (const { value, text } of sets) this.#assign(value ?? text, true, [UNKNOWN]);

    this.#depth++;
    for (const command of runs) this.#run(command, input, piped);
    if (script?.value !== undefined) this.script(script.value);
    else if (script) this.analysis.note("unparsable");
    this.#depth--;
    if (enters.length > 0 || (script && name !== "eval")) this.#scope.folders = before;
  }

  /** The commands that change the shell's own state. */
  #builtIn(name: string, args: Arg[]): Finding | undefined {
    if (name === "cd" || name === "pushd" || name === "popd") {
      const [target = name === "cd" ? literal(this.#scope.home) : unknown("")] = parseOptions(args).operands;
      const before = this.#scope.folders;
      this.#enter(target.value === "-" ? unknown("") : target);
      if (!this.#scope.folders.every(existsSync)) this.#mayBeIn(before);
    } else if (name === "read") {
      const { operands, values } = parseOptions(args, "-a -d -i -n -N -p -t -u");
      for (const { text } of [...operands, ...values("-a")]) this.#assign(`${text}=`, false, [UNKNOWN]);
    } else return undefined;
    return { category: "read", reads: [] };
  }

  #enter({ guesses }: Arg): void {
    const targets = guesses.flatMap((guess) => locate(guess, this.#scope.folders));
    this.#scope.folders = [];
    this.#mayBeIn(targets);
  }

  #assignment({ text, value, append }: Assignment, exported: boolean): void {
    this.#assign(text, exported, value.type === "Word" && !append ? expand(value, this.#scope).guesses : [UNKNOWN]);
  }

  #assign(text: string, exported: boolean, values: string[]): void {
    const name = /^\w*/.exec(text)?.[0] ?? "";
    const { variables } = this.#scope;
    variables.set(name, [...new Set([...(variables.get(name) ?? []), ...values])]);
    this.analysis.note(assignmentCategory(text, exported), text, !/[$`]/.test(text));
  }

  #redirect({ operator, target }: Redirect): void {
    if (!target || (operator.endsWith("&") && /^(\d+-?|-)$/.test(target.value))) return;
    const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target.value)?.[1];
    if (host) {
      const category = isLoopback(host) ? "run" : "network";
      this.analysis.steps.push({ category, hosts: [host], onlyHosts: true });
      return;
    }
    const file = expand(target, this.#scope);
    const kind = operator.includes(">") ? "write" : "read";
    const placed = this.analysis.touch(kind, [file], this.#scope.folders, { redirected: true });
    // Reading from a name that cannot be told is no worse than `cat "$name"`.
    if (!placed && kind === "write") this.analysis.note("run");
  }
}

function inputOf(redirects: Command["redirects"], scope: Scope): Arg | undefined {
  const last = redirects.findLast((redirect) => redirect.operator.startsWith("<") && !redirect.descriptor);
  if (last?.type === "HereString") return last.target && expand(last.target, scope);
  if (last?.type !== "HereDoc") return undefined;
  return last.delimiter?.quoted || !/[$`\\]/.test(last.body.text) ? literal(last.body.text) : unknown("");
}

const HARMLESS =
  /^((CI|TZ|TERM|LANG|LC_\w+|COLUMNS|NO_COLOR|FORCE_COLOR|DEBUG|NODE_ENV|RUST_(LOG|BACKTRACE)|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)|GIT_(AUTHOR|COMMITTER)_\w+|GIT_TERMINAL_PROMPT)=|(GIT_)?PAGER=(cat)?$|GIT_(SEQUENCE_)?EDITOR=(true|:)$|IFS=$)/;
/** What the shell acts on itself, or is likely to have exported already. */
const LIVE =
  /^(\w*PATH|\w*HOME|\w*_PROXY|\w*_proxy|IFS|ENV|BASH\w*|SHELL\w*|PS4|PWD|GLOBIGNORE|EXECIGNORE|RANDOM|OPTIND|HISTCMD|SECONDS|LD_\w+|XDG_\w+|NODE_\w+|EDITOR|VISUAL|PAGER|TMPDIR)\+?(=|$)/;

/** The category of `NAME=value`, given to a program if `exported`, or else kept in the shell. */
function assignmentCategory(text: string, exported: boolean): CommandCategory {
  if (HARMLESS.test(text)) return "read";
  if (text.startsWith("GIT_")) return "hook";
  return exported || LIVE.test(text) || !/^\w+\+?(=|$)/.test(text) ? "run" : "read";
}
