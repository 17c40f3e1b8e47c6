// Aider's polyglot set: Exercism's exercises in six languages.
import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { apply } from "../../bench/replay/clone.ts";
import { quoted } from "../../bench/replay/commands.ts";
import { messageOf, UsageError } from "../../packages/ai/src/text/index.ts";
import { copyOf, digestOf, digestOfFolder, filesIn, type Task, textOf } from "./task.ts";

interface Language {
  check: string;
  setup?(exercise: string): string;
  /** Turns on the tests that Exercism ships turned off. */
  enable?(tests: string): string;
  /** Where a solution may have more files than the stub. */
  sources?: string;
}

const RUST_MANIFEST = ".meta/Cargo-example.toml";
const JUNIT = "org.junit.platform:junit-platform-console-standalone:1.10.0";

const LANGUAGES: Record<string, Language> = {
  python: { check: "python3 -m unittest discover -p '*_test.py'" },
  go: {
    check: "go test -v ./...",
    // This compiles the standard library once for all trials. A stub need not compile.
    setup: () => "go mod download && { go test -run '^$' ./... || true; }",
  },
  rust: {
    check: "cargo test --test '*'",
    setup(exercise) {
      const manifest = join(exercise, RUST_MANIFEST);
      if (!existsSync(manifest)) return "cargo fetch";
      const write = `printf %s ${quoted(textOf(manifest))} > Cargo.toml`;
      return `cargo fetch && cp -r . /tmp/reference && cd /tmp/reference && ${write} && cargo fetch`;
    },
    enable: (tests) => tests.replace(/^\s*#\[ignore\b.*\]\n/gm, ""),
    sources: "src/",
  },
  javascript: {
    check: "npm test",
    setup(exercise) {
      const { dependencies, devDependencies } = JSON.parse(textOf(join(exercise, "package.json")));
      const shared = `~/js/${digestOf(dependencies, devDependencies)}`;
      const install = `mkdir -p ${shared} && cp package.json ${shared} && npm install --prefix ${shared}`;
      return `{ [ -e ${shared}/package-lock.json ] || { ${install}; }; } && ln -s ${shared}/node_modules`;
    },
    enable: (tests) => tests.replace(/\bx(test|it|describe)(?=[.(])/g, "$1"),
  },
  // Without Gradle, whose wrapper downloads it and whose every start takes seconds.
  java: {
    check:
      `rm -rf build && javac -encoding UTF-8 -d build -cp "$HOME/jars/*" $(find src -name '*.java') && ` +
      `java -cp "build:$HOME/jars/*" org.junit.platform.console.ConsoleLauncher execute --scan-classpath build`,
    setup(exercise) {
      const named = textOf(join(exercise, "build.gradle")).match(/(?<=mplementation\W+)[\w.-]+:[\w.-]+:[\w.-]+/g) ?? [];
      const fetch = (artifact: string) =>
        `{ [ -e ~/jars/${artifact.split(":").slice(1).join("-")}.jar ] || ` +
        `mvn -B -q dependency:copy -Dartifact=${artifact} -DoutputDirectory="$HOME/jars"; }`;
      // What AssertJ and RxJava need in turn.
      const indirect = ["net.bytebuddy:byte-buddy:1.14.11", "org.reactivestreams:reactive-streams:1.0.4"];
      return [JUNIT, ...named, ...indirect].map(fetch).join(" && ");
    },
    enable: (tests) => tests.replace(/@Disabled\b(\(.*\))?/g, ""),
    sources: "src/main/",
  },
  // Without CMake, since the exercises' files for it take their names from the folder's.
  cpp: {
    check:
      "mkdir -p build && g++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -pthread -DEXERCISM_RUN_ALL_TESTS " +
      "*.cpp ~/catch.o -o build/tests && build/tests",
    setup: () => "[ -e ~/catch.o ] || g++ -std=c++17 -c test/tests-main.cpp -o ~/catch.o",
  },
};

const IGNORED = "__pycache__\ntarget\nbuild\nnode_modules\n.pytest_cache\n";
const DOCS = ["introduction.md", "instructions.md", "instructions.append.md"];

const exercisesOf = (root: string, language: string) => join(root, language, "exercises/practice");

export const isPolyglot = (root: string) => Object.keys(LANGUAGES).some((name) => existsSync(exercisesOf(root, name)));

export function polyglotTasks(root: string, hideTests: boolean): Task[] {
  return Object.entries(LANGUAGES).flatMap(([name, language]) => {
    const folder = exercisesOf(root, name);
    const exercises = existsSync(folder) ? readdirSync(folder).map((one) => join(folder, one)) : [];
    return exercises
      .filter((exercise) => existsSync(join(exercise, ".meta/config.json")))
      .map((exercise) => {
        try {
          return taskIn(exercise, name, language, hideTests);
        } catch (error) {
          throw new UsageError(`Cannot read the exercise ${exercise}: ${messageOf(error)}`);
        }
      });
  });
}

function taskIn(exercise: string, home: string, language: Language, hideTests: boolean): Task {
  const at = (path: string) => join(exercise, path);
  const listed: Record<"solution" | "test" | "example", string[]> = JSON.parse(textOf(at(".meta/config.json"))).files;
  const { check, enable, sources } = language;
  // The folders that begin with a dot hold solutions: .meta, and also .approaches and .articles.
  const files = filesIn(exercise).filter((path) => !/^\.[^/]*\//.test(path));
  const isTest = (path: string) => listed.test.includes(path) || /_test\.\w+$|^(src\/test|tests)\//.test(path);
  const tests = files.filter(isTest).map((path) => copyOf(at(path), path, enable?.(textOf(at(path)))));
  const start = files.filter((path) => !isTest(path)).map((path) => copyOf(at(path), path));

  const placeOf = (example: string) =>
    /^\.meta\/src\/reference\//.test(example)
      ? example.replace(".meta/src/reference", "src/main")
      : (listed.solution.find((path) => extname(path) === extname(example)) ?? basename(example));
  const reference = [
    ...listed.example.map((path) => copyOf(at(path), placeOf(path))),
    ...(existsSync(at(RUST_MANIFEST)) ? [copyOf(at(RUST_MANIFEST), "Cargo.toml")] : []),
  ].map((change) => ({ ...change, before: start.find(({ path }) => path === change.path)?.after }));

  const docs = DOCS.map((name) => at(`.docs/${name}`)).filter(existsSync);
  const where = `${listed.solution.join(", ")}${sources ? `, or new files in ${sources}` : ""}`;
  const rules = `Write your solution in ${where}. Keep the names that are there. Changes to other files do not count.`;
  const instruction = [...docs.map((file) => textOf(file).trim()), rules].join("\n\n");
  const setup = language.setup?.(exercise);
  const ignore = { path: ".gitignore", after: { mode: "100644", content: Buffer.from(IGNORED) } };
  return {
    name: `${home}/${basename(exercise)}`,
    instruction,
    check,
    populate: (work) => apply(work, [...start, ...(hideTests ? [] : tests), ignore]),
    setup,
    home,
    judge: {
      check,
      tests,
      reference,
      counts: (path) =>
        listed.solution.includes(path) || (!!sources && path.startsWith(sources) && !files.includes(path)),
      fixedCount: true,
    },
    digest: digestOf(digestOfFolder(exercise), instruction, check, setup, hideTests),
  };
}
