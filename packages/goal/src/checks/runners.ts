import { outsideCtest, readCtest, readGoogleTest } from "./readers/cpp.ts";
import { readGoTest } from "./readers/go.ts";
import { readAva, readJest, readNodeTest, readUvu, readVitest } from "./readers/javascript.ts";
import { readGradle, readMaven } from "./readers/jvm.ts";
import { readMocha } from "./readers/mocha.ts";
import { readPytest, readUnittest } from "./readers/python.ts";
import { readRspec } from "./readers/ruby.ts";
import { readCargoTest } from "./readers/rust.ts";
import { readProve, readTap } from "./readers/tap.ts";
import type { Tally } from "./tally.ts";

export interface Runner {
  /** Matches a command that starts it, once wrappers such as `npx` and `python -m` are taken off. */
  command: RegExp;
  /** A test runner's report. It answers with nothing unless the closing lines are there. */
  read?(text: string, askedForNames: boolean): Tally | undefined;
  /** Options with which a test runner prints no report that can be read. */
  unreadable?: RegExp;
  /** Its configuration may choose a report that cannot be read, with no sign of that in the command. */
  hasReporters?: boolean;
  /** Its text may name only the tests that fail, so JUnit XML of the same run is the better source of names. */
  prefersXml?: boolean;
  /** The output without the part in which this runner quotes its tests, which no other reader should see. */
  outside?(text: string): string;
  /** The option with which it stops at a failure without saying so, and the files that may hold that option. */
  bail?: { option: RegExp; files?: string[] };
  /** A test runner's opening and closing lines, of which there must be equally many. */
  brackets?: [RegExp, RegExp];
  /** Shell text, run before the check, that makes the runner name its tests. */
  prelude?: string;
  /** One match for each error of a compiler or a linter. */
  errors?: RegExp;
}

// Bytecode is matched to its source by size and whole seconds, so a quick edit could go unseen.
const NO_BYTECODE = "export PYTHONDONTWRITEBYTECODE=1";

/** For what is known by its output alone. */
const NO_COMMAND = /(?!)/;

const TABLE = {
  unittest: {
    command: /^unittest\b/,
    read: readUnittest,
    prefersXml: true,
    bail: { option: / (-f|--failfast)\b/ },
    prelude: NO_BYTECODE,
  },
  pytest: {
    command: /^py\.?test\b/,
    read: readPytest,
    unreadable: / (--co|--collect-only|--version|-p no:terminal)\b/,
    prelude: `${NO_BYTECODE} PYTEST_ADDOPTS="\${PYTEST_ADDOPTS-} -rfEpX"`,
  },
  "node:test": {
    command: /^(node|tsx) (.* )?--test( |$)/,
    read: readNodeTest,
    hasReporters: true,
    unreadable: /--test-reporter[= ](?!tap|spec)|--test-reporter-destination/,
  },
  vitest: {
    command: /^vitest\b/,
    read: readVitest,
    hasReporters: true,
    prefersXml: true,
    bail: { option: / --bail\b/ },
    unreadable: /--reporter[= ](?!default|verbose|dot)| (bench|list)\b/,
  },
  jest: {
    command: /^jest\b/,
    read: readJest,
    hasReporters: true,
    prefersXml: true,
    bail: { option: / (-b|--bail)\b/ },
    unreadable: /--(json|reporters|listTests)\b/,
  },
  Mocha: {
    command: /^(_|ts-)?mocha(\.c?js)?( |$)/,
    read: readMocha,
    hasReporters: true,
    prefersXml: true,
    bail: {
      option: / -b\b|--bail\b|\bbail["']?: *true/,
      files: [
        "package.json",
        "test/mocha.opts",
        ...["js", "cjs", "json", "jsonc", "yml", "yaml"].map((type) => `.mocharc.${type}`),
      ],
    },
    unreadable: / (-R|--reporter)[= ](?!(spec|dot|min|list|tap|progress|nyan|landing)( |$))| --(version|list-\w+)\b/,
  },
  AVA: { command: /^ava( |$)/, read: readAva, unreadable: / (--version|reset-cache)\b/ },
  uvu: { command: /^uvu( |$)/, read: readUvu },
  TAP: {
    command: /^(tape?|bats)( |$)/,
    read: readTap,
    hasReporters: true,
    unreadable: / (-R ?|-F |--(reporter|formatter)[= ])(?!tap)\w| (-p|--pretty|--count|--version|report)( |$)/,
  },
  prove: { command: /^prove( |$)/, read: readProve, unreadable: / (--formatter|--dry|-D)\b/ },
  RSpec: {
    command: /^rspec( |$)/,
    read: readRspec,
    hasReporters: true,
    prefersXml: true,
    bail: { option: /--fail-fast|\.fail_fast = /, files: [".rspec", "spec/spec_helper.rb"] },
    unreadable: / (-f ?|--format[= ])(?!p|d)\w| (-o|--out|--version)\b/,
  },
  CTest: {
    command: /^ctest( |$)|^cmake --build .*(--target|-t)[= ](test|RUN_TESTS)( |$)/,
    read: readCtest,
    outside: outsideCtest,
    bail: { option: / --stop-on-failure\b/ },
    unreadable: / (-N|-Q|-S|--quiet|--show-only|--script|--version)\b/,
  },
  GoogleTest: { command: NO_COMMAND, read: readGoogleTest },
  "go test": {
    command: /^go test\b/,
    read: readGoTest,
    unreadable: / -(json|c|list|bench)\b/,
    prelude: 'export GOFLAGS="$(go env GOFLAGS 2>/dev/null) -test.v"',
  },
  "cargo test": {
    command: /^cargo (\+\S+ )?t(est)?( |$)/,
    read: readCargoTest,
    unreadable: /--(no-run|list|format)\b/,
    brackets: [/^running \d+ tests?$/gm, /^test result: /gm],
  },
  Maven: {
    command: /^mvnw? (.* )?(test|verify)( |$)/,
    read: readMaven,
    unreadable: / (-q|--quiet|-DskipTests|-Dmaven\.test\.skip)\b/,
  },
  Gradle: {
    command: /^gradlew? (.* )?(?<!-x |--exclude-task )(\S*:)?(test|\w+Test)( |$)/,
    read: readGradle,
    hasReporters: true,
    bail: { option: / --fail-fast\b/ },
    unreadable: / (-m|--dry-run)\b/,
  },
  "JUnit XML": { command: NO_COMMAND },
  tsc: { command: /^(vue-)?tsc\b/, errors: /^(?:\S.*(?:\):| -) )?error TS\d+:/gm },
  mypy: { command: /^mypy\b/, errors: /^\S+\.pyi?(?::\d+)+: error: /gm },
  ESLint: { command: /^eslint\b/, errors: /^ +\d+:\d+ +error {2}/gm },
  xo: { command: /^xo( |$)/, errors: /^ {2}✖ +\d+:\d+ {2}/gm },
  standard: {
    command: /^(semi|ts-)?standard( |$)/,
    errors: /^ {2}\S+\.[cm]?[jt]sx?:\d+:\d+: (?!.*\(warning\)$).*\([\w@/-]+\)$/gm,
  },
  ruff: {
    command: /^ruff\b/,
    errors: /^\S+\.pyi?:\d+:\d+: (?:[A-Z]+\d+ |SyntaxError|invalid-syntax)|^ *--> \S+\.pyi?:\d+|^Would reformat: /gm,
  },
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof TABLE;
export const RUNNERS: Record<RunnerName, Runner> = TABLE;
export const RUNNER_NAMES = Object.keys(RUNNERS) as RunnerName[];

export const runnerOf = (line: string) => RUNNER_NAMES.find((name) => RUNNERS[name].command.test(line));

const anyOf = (...signs: RegExp[]) => new RegExp(signs.map(({ source }) => source).join("|"), "m");

/** Signs that the code, or the tests, never got as far as running. */
export const LOAD_ERROR = anyOf(
  /^(?:E +)?(?:ModuleNotFound|Import|Syntax|Indentation)Error\b/,
  /Cannot find (?:module|package) |: (?:command )?not found$/,
  /^error: could not (?:compile|find `Cargo\.toml`)|^error: failed to (?:parse|load|get|select)/,
  /^go: .*(?:go\.mod|main module)|\[(?:build|setup) failed\]/,
  /^ ?(?:Exception during run|✖ ERROR):|^ {2}Uncaught exception in |^ {2}[✘✖] No tests found in /,
  // Java, Kotlin and Gradle
  /COMPILATION ERROR|^\S+\.java:\d+: error: |^e: \S+\.kts?\b|^> Task \S*:compile\w* FAILED/,
  /^A problem occurred (?:evaluating|configuring) |^> Could not resolve all |^Script compilation errors?:/,
  // C, C++, their linkers and CMake
  /^\S+\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx):\d+(?::\d+)?: (?:fatal )?error: /,
  /: undefined reference to |^Undefined symbols for |: error: (?:ld returned|linker command failed)/,
  /^CMake Error\b|^-- Configuring incomplete/,
  // Ruby and Perl
  /^An error occurred while loading |cannot load such file -- |\((?:Load|Syntax)Error\)$|Bundler::GemNotFound/,
  /^Can't locate \S+ in @INC|^BEGIN failed--compilation aborted/,
);

/** Signs that a runner gave up before it had seen every test. */
export const STOPPED_EARLY = anyOf(
  /stopping after \d+ failures|^ERROR: setUp(?:Class|Module)/,
  /^error: test failed, to rerun|^panic: /,
  /RECURSIVE_RUN_FIRST_FAIL|ERROR +run failed/,
  // The modules and test tasks after a failing one do not run.
  /Reactor Summary|^> Task :(?:\S+:\w*[tT]est|\w+Test) FAILED/,
  /^ +\d+\) .*"(?:before|after) (?:all|each)" hook/,
  /`--fail-fast` is on|^ {2}\d+ (?:hooks? failed|tests? remained pending)/,
  /^Bail out!|^Bailout called|^ {2}Parse errors: (?:Bad|No) plan|^# bats warning: Executed/,
  // uvu stops after the first suite that fails.
  /^ {3}FAIL {2}[^"\n]*".*"$/,
  /^An error occurred in an? `(?:before|after)\(:suite\)` hook/,
);

/** What counts as a failure in the output of any other command. */
export const FAILURE_LINE =
  /^not ok\b|\bFAIL(?:ED|URE)?\b|\b(?:ERROR|[Ee]rror)(?:\[\w+\])?:|\wError\b|^ *[✖✗✘✕×●] |panic/;
