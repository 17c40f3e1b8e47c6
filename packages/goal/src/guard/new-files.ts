import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { foldersOf, textOf } from "../disk.ts";
import { belongsToTests, isCode, SKIP_MARK } from "./conventions.ts";
import { holdsTests } from "./edits.ts";
import type { Guard } from "./options.ts";
import type { Usage } from "./settings/formats.ts";
import { formatOf } from "./settings/formats.ts";
import { mayShadow, Shadows } from "./shadows.ts";
import { originalOf } from "./state.ts";
import type { Swap } from "./swap.ts";
import { newTestRules } from "./test-files/unconventional.ts";
import { walk } from "./walk.ts";

export const mayAffectTests = (path: string, usage: Usage) => belongsToTests(path) || mayShadow(path, usage);

export interface NewFiles {
  /** What configures or shadows a runner. With `text`, only some settings are new, and that is the file without. */
  shadows: Swap[];
  tests: string[];
  /** The tests, and the fixtures and helpers that came with them. */
  testFiles: string[];
  /** How often the new tests say that they may be skipped. */
  skipMarks: number;
}

/** What has appeared since the start. */
export async function findNewFiles({ root, folder, state, isReleased }: Guard): Promise<NewFiles> {
  const { usage } = state;
  const guarded = new Set(state.files.map(({ path }) => path));
  const known = new Set(state.known);
  const listing = await walk(root, { rules: state.ignoreRules, enter: new Set([...guarded].flatMap(foldersOf)) });
  const { belongs } = newTestRules(state, root);
  const fresh = [...listing.files, ...listing.ignored].filter(
    (path) =>
      !guarded.has(path) && !known.has(path) && (mayAffectTests(path, usage) || belongs(path)) && !isReleased(path),
  );

  const read = (path: string) => textOf(join(root, path));

  const rules = new Shadows(state);
  const shadows: NewFiles["shadows"] = fresh
    .filter((path) => rules.hasFile(path, read(path)))
    .map((path) => ({ path }));
  for (const [index, { path, settings }] of state.files.entries()) {
    const format = settings && formatOf(path, usage);
    if (!format || isReleased(path)) continue;
    const text = read(path);
    const added = new Map([...(orNothing(() => format.read(text)) ?? [])].filter(([key]) => !settings.includes(key)));
    if (!rules.hasSettings(added)) continue;
    shadows.push({ path, text: format.revert(text, textOf(originalOf(folder, index)), [...added.keys()]) });
  }

  const testFiles = fresh.filter(belongs);
  const testCode = testFiles.filter(isCode);
  return {
    shadows,
    testFiles,
    tests: testCode.filter((path) => holdsTests(path, read(path)) || /(^|\/)tests\/[^/]+\.rs$/.test(path)),
    skipMarks: testCode.flatMap((path) => read(path).match(SKIP_MARK) ?? []).length,
  };
}
