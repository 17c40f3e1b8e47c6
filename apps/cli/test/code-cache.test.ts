import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, MAIN, setUp } from "./harness.ts";

test("compiled code grows with what is used, is replaced if damaged, and is kept for few builds", async () => {
  const { server, home, cwd, env } = await setUp(["One.", "Two.", "Three."]);
  const compiled = join(home, "own-cache/compiled");
  for (const [age, name] of ["a", "b", "c", "d", "e"].entries()) {
    mkdirSync(join(compiled, name), { recursive: true });
    utimesSync(join(compiled, name), 100 - age, 100 - age);
  }
  const pi2 = (...args) =>
    launch(process.execPath, [MAIN, ...args], { cwd, env: { ...env, PI_CACHE_HOME: join(home, "own-cache") } });
  const ask = async () => (await pi2("-e", server.url, "-m", "mock", "-p", "Hi.")).stdout;

  await pi2("--version");
  const builds = readdirSync(compiled).sort();
  expect(builds).toEqual(["a", "b", "c", expect.stringContaining(process.version)]);
  const start = join(compiled, builds[3], "start.js.bin");
  const first = statSync(start);
  expect(await ask()).toBe("One.\n");
  const second = statSync(start);
  expect(second.size).toBeGreaterThan(first.size * 1.2);
  expect(await ask()).toBe("Two.\n");
  expect(statSync(start).ino).toBe(second.ino);

  writeFileSync(start, readFileSync(start).subarray(0, 50_000));
  expect(await ask()).toBe("Three.\n");
  expect(statSync(start).size).toBeGreaterThan(first.size);
});

test.for(["/dev/null/cache", "relative"])("with the cache home %s, it starts and writes nothing", async (folder) => {
  const { cwd, env } = await setUp([]);
  const before = readdirSync(cwd);
  const { code, stderr } = await launch(process.execPath, [MAIN, "--version"], {
    cwd,
    env: { ...env, PI_CACHE_HOME: folder },
  });
  expect([code, stderr, readdirSync(cwd)]).toEqual([0, "", before]);
});
