import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { areSame, orNothing, statOf, textOf } from "./disk.ts";
import { pacedFlatMap } from "./pacer.ts";
import { SECRET_NAME } from "./protection.ts";
import { formatOf } from "./settings/formats.ts";
import { type GuardState, originalOf } from "./state.ts";

const DIFF_TIMEOUT_MS = 2000;

/** A link is shown as git shows it, and not followed out of the tree. */
const contentOf = (path: string) => (statOf(path)?.isSymbolicLink() ? readlinkSync(path) : textOf(path));

/** The protected files that differ from their copies. A file with other jobs counts if its test settings do. */
export function changedFiles(root: string, folder: string, { files, usage }: GuardState) {
  return pacedFlatMap(files, (file, index) => {
    const [original, target] = [originalOf(folder, index), join(root, file.path)];
    if (areSame(original, target)) return [];
    const [before, after] = [contentOf(original), contentOf(target)];
    const settingsIn = (text: string) =>
      orNothing(() => [...(formatOf(file.path, usage)?.read(text) ?? [])].sort().join());
    return file.settings && settingsIn(before) === settingsIn(after) ? [] : [{ ...file, target, before, after }];
  });
}

/** A unified diff of those. */
export async function testChanges(root: string, folder: string, state: GuardState): Promise<string> {
  const patches = (await changedFiles(root, folder, state)).map(({ path, secret, target, before, after }) => {
    if (secret) return `Changed: ${SECRET_NAME}\n`;
    const to = statOf(target) ? `b/${path}` : "/dev/null";
    const isText = before !== after && !`${before}${after}`.includes("\0");
    const options = { context: 3, timeout: DIFF_TIMEOUT_MS };
    const patch = isText && createTwoFilesPatch(`a/${path}`, to, before, after, undefined, undefined, options);
    return patch ? patch.replace(/^=+\n/, "") : `Files a/${path} and ${to} differ\n`;
  });
  return patches.join("");
}
