import { readlinkSync } from "node:fs";
import { basename, extname, join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { hasSecretName } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { createTwoFilesPatch } from "diff";
import { declaredTests } from "../checks/declared-tests.ts";
import { areSame, statOf, textOf } from "../disk.ts";
import { pacedFlatMap } from "../pacer.ts";
import { belongsToTests, isTestFile } from "./conventions.ts";
import { type InlineSyntax, inlineSyntaxOf } from "./inline/inline-tests.ts";
import type { Guard } from "./options.ts";
import { SECRET_NAME } from "./protection.ts";
import { formatOf } from "./settings/formats.ts";
import { type GuardState, originalOf } from "./state.ts";
import type { Swap } from "./swap.ts";

const DIFF_TIMEOUT_MS = 2000;

/** A file that differs from the start. */
export interface Difference {
  path: string;
  /** A copy of it as it was; none for a new file. */
  original?: string;
  before: string;
  after: string;
  /** A holdout names it. */
  secret?: boolean;
  /** For source that can hold tests. */
  inline?: InlineSyntax;
}

/** How the tests differ from the start. */
export interface TestEdits {
  /** Tests, fixtures and snapshots that were changed or deleted, and whose originals must still pass. */
  judged: Difference[];
  /** Those that the user has unprotected. */
  released: Difference[];
  /** The changed source files that hold tests, now or at the start. */
  inline: Difference[];
}

/** A link is shown as git shows it, and not followed out of the tree. */
const contentOf = (path: string) => (statOf(path)?.isSymbolicLink() ? readlinkSync(path) : textOf(path));

/** The protected files that differ from their copies. A file with other jobs counts if its test settings do. */
export function changedFiles(root: string, folder: string, { files, usage }: GuardState) {
  return pacedFlatMap(files, (file, index) => {
    const [original, target] = [originalOf(folder, index), join(root, file.path)];
    if (file.rewritten && !file.editable) return [];
    if (areSame(original, target)) return [];
    const [before, after] = [contentOf(original), contentOf(target)];
    const settingsIn = (text: string) =>
      orNothing(() => [...(formatOf(file.path, usage)?.read(text) ?? [])].sort().join());
    return file.settings && settingsIn(before) === settingsIn(after) ? [] : [{ ...file, original, before, after }];
  });
}

/** `work` is all that has changed. The guard has copies of the test files; other starting versions go to `scratch`. */
export async function findTestEdits(guard: Guard, work: readonly FileChange[], scratch: string): Promise<TestEdits> {
  const { root, folder, state, isReleased, start } = guard;
  const copied = new Set(state.files.map(({ path }) => path));
  const syntaxOf = (path: string) => (belongsToTests(path) ? undefined : inlineSyntaxOf(path, state.doctests));
  const uncopied = work.filter(
    ({ path, change }) =>
      change !== "unsaved" && !copied.has(path) && (syntaxOf(path) || (belongsToTests(path) && change !== "added")),
  );
  const old = uncopied.filter(({ change }) => change !== "added").map(({ path }) => path);
  if (old.length > 0) await start.extract(old, scratch);
  const others = await pacedFlatMap(uncopied, ({ path, change }): Difference[] => {
    const original = change === "added" ? undefined : join(scratch, path);
    const [before, after] = [original ? contentOf(original) : "", contentOf(join(root, path))];
    const inline = syntaxOf(path);
    const hasTests = !inline || inline.testsIn(before).length + inline.testsIn(after).length > 0;
    return hasTests ? [{ path, original, before, after, inline }] : [];
  });

  const files = (await changedFiles(root, folder, state)).filter(({ editable, path }) => editable || isReleased(path));
  const edits = [...files, ...others.filter((each) => !each.inline || testsOnlyIn(each.before, each.after, each))];
  return {
    judged: edits.filter(({ path }) => !isReleased(path)),
    released: edits.filter(({ path }) => isReleased(path)),
    inline: others.filter(({ inline }) => inline),
  };
}

/** Whether one version of a source file has an inline test that the other lacks. */
export function testsOnlyIn(one: string, other: string, { inline }: Difference): boolean {
  const present = new Set(inline?.testsIn(other));
  return inline?.testsIn(one).some((test) => !present.has(test)) ?? false;
}

/** Whether a path lies in the Rust module of that name. */
export const isInModule = (path: string, name: string) => `/${path.replace(/\.rs$/, "")}/`.includes(`/${name}/`);

/** What brings back the tests of `edits` as they were, and leaves the source around them as it is. */
export function originalVersions(edits: readonly Difference[]): Swap[] {
  const deleted = edits.filter(({ inline, after }) => inline && !after);
  const needs = (module: string) => deleted.some(({ path }) => isInModule(path, module));
  return edits.map(({ path, original, before, after, inline }) =>
    inline ? { path, text: inline.combine(after, before, needs) } : { path, from: original },
  );
}

/** The names by which a runner may refer to the tests of a file. */
const labelsOf = (path: string, text: string) => [basename(path), ...declaredTests(path, text)].filter(Boolean);

export const declaresAny = ({ path, before }: Difference, names: readonly string[]) =>
  labelsOf(path, before).some((label) => names.some((name) => name.includes(label)));

/** Those of `edits` that the `failing` tests may depend on: all of them, unless it is known where each test is. */
export async function editsBehind(
  failing: readonly string[] | undefined,
  edits: readonly Difference[],
  { folder, state }: Guard,
): Promise<Difference[]> {
  if (!failing?.length || edits.length === 0) return [...edits];
  let unplaced = failing;
  const place = (path: string, text: string) => {
    const labels = unplaced.length > 0 ? labelsOf(path, text) : [];
    unplaced = unplaced.filter((name) => !labels.some((label) => name.includes(label)));
    return [];
  };
  for (const { path, before } of edits) place(path, before);
  await pacedFlatMap(state.files, ({ path, editable }, index) =>
    editable && unplaced.length > 0 ? place(path, textOf(originalOf(folder, index))) : [],
  );
  // Any test may use a fixture or a helper.
  const isSupport = ({ path, before, inline }: Difference) => !inline && !holdsTests(path, before);
  return edits.filter((edit) => unplaced.length > 0 || isSupport(edit) || declaresAny(edit, failing));
}

export const holdsTests = (path: string, text: string) => isTestFile(path) || declaredTests(path, text).length > 0;

/** Whether a build file, such as CMakeLists.txt, names one of `tests`, which then neither builds nor runs without it. */
export function registersAny(path: string, text: string, tests: readonly string[]): boolean {
  if (!/(^|\/)(CMakeLists\.txt|[^/]+\.cmake|Makefile(\.am)?|meson\.build|Cargo\.toml)$/.test(path)) return false;
  const words = new Set(text.match(/[\w-]+/g));
  return tests.some((test) => words.has(basename(test, extname(test))));
}

/** A unified diff. */
export function diffOf(differences: readonly Difference[], root: string): string {
  const patches = differences.map(({ path, secret, before, after }) => {
    if (secret) return `Changed: ${SECRET_NAME}\n`;
    if (hasSecretName(path)) return `Changed: ${path}\n`;
    const to = statOf(join(root, path)) ? `b/${path}` : "/dev/null";
    const isText = before !== after && !`${before}${after}`.includes("\0");
    const options = { context: 3, timeout: DIFF_TIMEOUT_MS };
    const patch = isText && createTwoFilesPatch(`a/${path}`, to, before, after, undefined, undefined, options);
    return patch ? patch.replace(/^=+\n/, "") : `Files a/${path} and ${to} differ\n`;
  });
  return patches.join("");
}
