import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { acquireLock, isLocked } from "../src/file-lock.ts";
import { writeAtomically } from "../src/files.ts";

const modeOf = (path: string) => lstatSync(path).mode & 0o777;

test("a new file is private, and an old one keeps its mode unless one is given", () => {
  const path = join(scratch({}), "a");
  writeAtomically(path, "1");
  expect(modeOf(path)).toBe(0o600);
  chmodSync(path, 0o664);
  writeAtomically(path, "2");
  expect([modeOf(path), readFileSync(path, "utf8")]).toEqual([0o664, "2"]);
  writeAtomically(path, "3", { mode: 0o600 });
  expect(modeOf(path)).toBe(0o600);
});

test("a link is followed only on request", () => {
  const folder = scratch({ real: "old" });
  const [real, link] = [join(folder, "real"), join(folder, "link")];
  symlinkSync(real, link);
  writeAtomically(link, "through", { followLink: true });
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, "utf8")]).toEqual([true, "through"]);
  writeAtomically(link, "instead");
  expect([lstatSync(link).isSymbolicLink(), modeOf(link), readFileSync(real, "utf8")]).toEqual([
    false,
    0o600,
    "through",
  ]);
});

test("a failed write leaves no draft", () => {
  const folder = scratch({ "taken/a": "" });
  expect(() => writeAtomically(join(folder, "taken"), "text")).toThrow(/EISDIR/);
  expect(readdirSync(folder)).toEqual(["taken"]);
});

test("a lock excludes others until it is released", async () => {
  const path = join(scratch({}), "a");
  const release = await acquireLock(path);
  expect(await isLocked(path)).toBe(true);
  await expect(acquireLock(path, { waitMs: 0 })).rejects.toMatchObject({ code: "ELOCKED" });
  await expect(acquireLock(path, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
  const next = acquireLock(path);
  await release();
  await (await next)();
  expect(await isLocked(path)).toBe(false);
});

test("the lock folder of release 0.1 is respected, and taken over once it is stale", async () => {
  const path = join(scratch({}), "a");
  const touch = (time: number) => utimesSync(`${path}.lock`, new Date(time), new Date(time));
  mkdirSync(`${path}.lock`);
  touch(Date.now() + 3_600_000);
  await expect(acquireLock(path, { waitMs: 0 })).rejects.toMatchObject({ code: "ELOCKED" });
  touch(0);
  await (await acquireLock(path, { waitMs: 0 }))();
  expect(await isLocked(path)).toBe(false);
});
