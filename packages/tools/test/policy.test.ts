import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Effect, PermissionAnswer } from "@pi2/agent-core";
import type { JsonObject } from "@pi2/ai";
import { describe, expect, test } from "vitest";
import { scratch } from "#test-support";
import { createPolicy, MODES, type Mode } from "../src/index.ts";

function policyIn(answer?: PermissionAnswer) {
  const home = scratch({
    "work/.git/config": "",
    "work/.env": "",
    "extra/a": "",
    "out/sub/a": "",
    "dotfiles/aws/a": "",
  });
  const links = {
    "work/out": "../out",
    "work/deep": "../out/sub",
    "work/dangling": "../out/new.txt",
    "work/sneaky": "deep/../new.txt",
    "work/notes": ".env",
    "work/hooks": ".git/hooks",
    "work/.env.linked": "plain",
    "work/.pi2": "settings",
    ".aws": "dotfiles/aws",
    alias: "work",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(home, name));

  const state = { mode: "normal" as Mode, prompts: [] as string[] };
  const policy = createPolicy({
    mode: () => state.mode,
    workspace: [join(home, "alias"), join(home, "extra")],
    home,
    secretPaths: [join(home, "conf/credentials.json")],
    prompter: answer && {
      async permission({ prompt }) {
        state.prompts.push(prompt);
        return answer;
      },
    },
  });
  const check = (effects: Effect[], input: JsonObject = {}, name = "tool") =>
    policy.check({ id: "1", name, input, effects }, new AbortController().signal);
  const on = (kind: "read" | "write", path: string): Effect => ({ kind, path: join(home, path) });

  /** What each mode does with the effect, given a user who says yes. */
  async function rulings(effect: Effect) {
    const found = [];
    for (const mode of MODES) {
      Object.assign(state, { mode, prompts: [] });
      const { allowed } = await check([effect]);
      found.push(state.prompts.length > 0 ? "ask" : allowed ? "yes" : "no");
    }
    return found.join(" ");
  }
  return { home, state, check, on, rulings };
}

const UNKNOWN: Effect[] = [{ kind: "unknown" }];

describe("read-only, strict, normal, auto, yolo", () => {
  const READ = "yes yes yes yes yes";
  const WRITE = "no ask yes yes yes";
  const GUARDED = "no ask ask ask yes";
  const SECRETS = [
    ...["work/.env", "work/app/.env.production", "work/notes", "work/.env.linked", "work/tls.pem", "work/id_ed25519"],
    ...[".ssh", ".ssh/config", ".aws/a", "dotfiles/aws/a", "conf/credentials.json"],
  ];
  const PLAIN = [
    "work/a.ts",
    "work/new/b",
    "alias/a",
    "extra/a",
    "work/.env.example",
    "work/id_rsa.pub",
    "work/.gitignore",
  ];
  const OUTSIDE = ["out/a", "work-2/a", "work/out/new/a", "work/dangling", "work/sneaky"];
  const POWERFUL = [
    "work/.git/config",
    "work/.GIT/x",
    "work/sub/.git",
    "work/hooks/x",
    "work/.pi2/x",
    "work/settings/x",
  ];

  test.each([
    ...PLAIN.map((path) => [path, READ, WRITE]),
    ...[...OUTSIDE, ...POWERFUL].map((path) => [path, READ, GUARDED]),
    ...SECRETS.map((path) => [path, GUARDED, GUARDED]),
  ])("%s: read is %s, write is %s", async (path, read, write) => {
    const { on, rulings } = policyIn({ decision: "yes" });
    expect([await rulings(on("read", path)), await rulings(on("write", path))]).toEqual([read, write]);
  });

  test.each<[Effect, string]>([
    [{ kind: "run", command: "make" }, "no ask ask yes yes"],
    [{ kind: "run", command: "ls" }, "yes ask yes yes yes"],
    [{ kind: "run", command: "git add ." }, WRITE],
    [{ kind: "run", command: "git push" }, GUARDED],
    [{ kind: "network", host: "example.test" }, GUARDED],
    [{ kind: "unknown" }, GUARDED],
  ])("%j is %s", async (effect, expected) => {
    expect(await policyIn({ decision: "yes" }).rulings(effect)).toBe(expected);
  });
});

describe("with nobody to ask", () => {
  test("the answer is no, with the reason and the rules or the least mode that would admit it", async () => {
    const { check, on, state, home } = policyIn();
    state.mode = "strict";
    expect(await check([on("read", "work/a"), on("write", "work/a")])).toEqual({
      allowed: false,
      reason: `tool wants to write ${home}/work/a. Mode strict needs approval, and there is nobody to ask.`,
      remedy: "--allow 'write(./a)'",
    });
    const both: Effect[] = [on("write", "out/a"), { kind: "run", command: "x" }];
    expect(await check(both)).toMatchObject({ remedy: `--allow 'write(${home}/out/a)' --allow 'bash(x)'` });
    expect(await check(UNKNOWN)).toMatchObject({ remedy: "--allow tool" });
    expect(await check([{ kind: "run", command: "python3 - <<E\n1\nE" }])).toMatchObject({ remedy: "--mode auto" });
    state.mode = "read-only";
    expect(await check([on("write", "work/a")])).toMatchObject({ remedy: "--mode normal" });
    expect(await check(both)).toMatchObject({ remedy: "--mode yolo" });
    expect(await check([])).toEqual({ allowed: true });
  });
});

describe("questions", () => {
  test("show the real path", async () => {
    const { check, on, state, home } = policyIn({ decision: "no" });
    expect(await check([on("write", "work/out/new.txt")])).toMatchObject({ allowed: false });
    expect(state.prompts).toEqual([`tool wants to write ${home}/out/new.txt (outside the workspace)`]);
  });

  test("show the whole command, with nothing hidden", async () => {
    const { check, state } = policyIn({ decision: "no" });
    await check(UNKNOWN, { command: `${"x".repeat(500)}\r\x1b[2K\nls` });
    expect(state.prompts[0]).toContain(`${"x".repeat(500)}␍␛[2K\nls`);
  });

  test("pass the user's reason on", async () => {
    const { check } = policyIn({ decision: "no-reason", reason: "use make" });
    expect(await check(UNKNOWN)).toEqual({ allowed: false, reason: "The user refused this tool call: use make" });
  });

  test("always covers that tool or path, and does not outrank read-only", async () => {
    const { check, on, state } = policyIn({ decision: "always" });
    const calls = [
      () => check(UNKNOWN, { command: "a" }),
      () => check(UNKNOWN, { command: "a" }, "other"),
      () => check([on("read", "work/.env")]),
      () => check([on("write", "work/.env")], { content: String(state.prompts.length) }),
      () => check([on("write", "out/a")]),
    ];
    for (const call of [...calls, ...calls]) expect(await call()).toEqual({ allowed: true });
    expect(state.prompts).toHaveLength(calls.length);
    state.mode = "read-only";
    for (const call of calls) expect(await call()).toMatchObject({ allowed: false });
  });
});
