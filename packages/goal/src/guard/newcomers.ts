import { join } from "node:path";
import { belongsToTests, isCode, isTestFile, matching, SKIP_MARK } from "./conventions.ts";
import { foldersOf, orNothing, textOf } from "./disk.ts";
import { inlineTestsIn } from "./inline-tests.ts";
import type { VerifierOptions } from "./options.ts";
import type { Usage } from "./settings/format.ts";
import { formatOf } from "./settings/formats.ts";
import { mayShadow, Shadows } from "./shadows.ts";
import { type GuardState, originalOf } from "./state.ts";
import { walk } from "./walk.ts";

export const mayBeNewcomer = (path: string, usage: Usage) => belongsToTests(path) || mayShadow(path, usage);

export interface Newcomers {
  /** What configures or shadows a runner. With `standIn`, only some settings are new, and that is the file without. */
  shadows: { path: string; standIn?: string }[];
  tests: string[];
  /** How often the new tests say that they may be skipped. */
  skipMarks: number;
  /** The Rust tests that the sources declare now. */
  inlineTests: string[];
}

/** What has appeared since the start. */
export async function findNewcomers(
  { root, folder, unprotect }: VerifierOptions,
  state: GuardState,
): Promise<Newcomers> {
  const { usage } = state;
  const guarded = new Set(state.files.map(({ path }) => path));
  const known = new Set(state.known);
  const released = matching(unprotect);
  const listing = await walk(root, { rules: state.ignoreRules, enter: new Set([...guarded].flatMap(foldersOf)) });
  const fresh = [...listing.files, ...listing.ignored].filter(
    (path) => !guarded.has(path) && !known.has(path) && mayBeNewcomer(path, usage) && !released(path),
  );

  const read = (path: string) => textOf(join(root, path));

  const rules = new Shadows(state);
  const shadows: Newcomers["shadows"] = fresh
    .filter((path) => rules.hasFile(path, read(path)))
    .map((path) => ({ path }));
  for (const [index, { path, settings }] of state.files.entries()) {
    const format = settings && formatOf(path, usage);
    if (!format) continue;
    const text = read(path);
    const added = new Map([...(orNothing(() => format.read(text)) ?? [])].filter(([key]) => !settings.includes(key)));
    if (!rules.hasSettings(added)) continue;
    shadows.push({ path, standIn: format.revert(text, textOf(originalOf(folder, index)), [...added.keys()]) });
  }

  const testCode = fresh.filter((path) => belongsToTests(path) && isCode(path));
  return {
    shadows,
    tests: testCode.filter((path) => isTestFile(path) || /(^|\/)tests\/[^/]+\.rs$/.test(path)),
    skipMarks: testCode.flatMap((path) => read(path).match(SKIP_MARK) ?? []).length,
    inlineTests: state.inlineTests.length > 0 ? await inlineTestsIn(root, listing.files) : [],
  };
}
