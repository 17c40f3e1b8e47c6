import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { spawn } from "@lydell/node-pty";
import { expect, onTestFinished, test, vi } from "vitest";
import { needs } from "#test-support";
import { parseArguments } from "../src/arguments.ts";
import { help } from "../src/help.ts";
import { SUBCOMMAND_NAMES } from "../src/subcommand-table.ts";
import { MAIN, setUp } from "./harness.ts";

test("every example in the help is a command line that pi2 takes", () => {
  const pages = SUBCOMMAND_NAMES.map((name) => /Examples:\n(.*?)\n\n/s.exec(help(name, 200))?.[1] ?? "").join("\n");
  const examples = [...pages.matchAll(/(?<=^ {2}|[|&] )pi2(.*?)(?= {2}| [>&])/gm)].map(([, args]) => args);
  expect(examples.length).toBeGreaterThan(15);
  for (const args of examples) {
    const words = (args.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
    expect(() => parseArguments(words), args).not.toThrow();
  }
});

test("the help fits 80 columns, and loses no word", () => {
  const [narrow, wide] = [80, 500].map((columns) => help("", columns));
  expect(narrow.split("\n").filter((line) => line.length > 80)).toEqual([]);
  expect(narrow.split(/\s+/)).toEqual(wide.split(/\s+/));
});

test("a subcommand has its own help, and its own flags are refused elsewhere", async () => {
  const { bare, pi2 } = await setUp();
  const [byFlag, byWord] = await Promise.all([bare(["export", "--help"]), bare(["help", "export"])]);
  expect(byFlag.stdout).toMatch(/^Usage: pi2 export \[N\|PATH\]\n.*-o, --output PATH.*Examples/s);
  expect(byWord).toEqual(byFlag);
  expect(await pi2(["-p", "hi", "-o", "answer.txt"])).toMatchObject({
    code: 2,
    stderr: "pi2: --output belongs to pi2 export and pi2 recover. See pi2 export --help.\n",
  });
});

const SHELLS = {
  bash: { args: ["--norc", "-i"], load: "source ~/script" },
  zsh: { args: ["-f", "-i"], load: "autoload -Uz compinit; compinit -u; source ~/script" },
  fish: { args: ["--no-config", "-i"], load: "source ~/script" },
};

test.for(Object.keys(SHELLS))("Tab completes subcommands, flags, values and paths in %s", async (name, context) => {
  needs(context, name);
  const { shell, cwd, env } = await setUp([], { "app/talk.jsonl": "" });
  mkdirSync(join(cwd, "talks and more"));
  await shell(`"$0" '${MAIN}' completion ${name} > ~/script`);
  const terminal = spawn(name, SHELLS[name].args, { cwd, env: { ...env, TERM: "dumb" }, cols: 400 });
  // On any other signal, a shell writes its history into the home that is being removed.
  onTestFinished(() => terminal.kill("SIGKILL"));
  let seen = "";
  terminal.onData((text) => {
    seen += text;
  });
  const standIn = `printf '<%s>' ${name === "fish" ? "$argv" : '"$@"'}`;
  const define = name === "fish" ? `function pi2; ${standIn}; end` : `pi2() { ${standIn}; }`;
  terminal.write(`${define}; ${SHELLS[name].load}; pi2 loaded\r`);
  await vi.waitFor(() => expect(seen).toContain("<loaded>"), { timeout: 20_000 });
  terminal.write("pi2 logi\topenr\t--fail-o\t--mode read\t--resume talk.\t-C tal\t\r");
  await vi.waitFor(
    () =>
      expect(seen).toMatch(
        /<login><openrouter><--fail-on-denied><--mode><read-only><--resume><talk.jsonl><-C><talks and more\/?>/,
      ),
    { timeout: 20_000 },
  );
});
