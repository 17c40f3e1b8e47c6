// This runs outside the sandbox on a tree that the model controls, so it follows no link and waits on no pipe.
import { closeSync, constants, fstatSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { realPath, statOf } from "../../disk.ts";
import { pacer } from "../../pacer.ts";
import type { CheckTrace } from "../trace.ts";

/** Files that may be JUnit reports, by absolute path, each with a value that changes when it is written. */
export type XmlFiles = ReadonlyMap<string, string>;

const MAX_FOLDERS = 4000;
const MAX_FILES = 10_000;
/** How deep a module may lie. */
const MAX_DEPTH = 5;

const REPORT_FILE = /junit.*\.xml$|^(?:TEST-.*|(?:test[-_]?)?(?:results?|reports?|output)|xunit)\.xml$/i;
const REPORT_FOLDER = /^(?:test[-_]?(?:results|reports|output)|(?:surefire|failsafe)-reports|reports|junit)$/i;
/** In these only report folders are entered. */
const OUTPUT_FOLDER = /^(?:build|target|out|dist|coverage)$/;
/** `junitreports` is TestNG's second copy of what Surefire has written. */
const SKIPPED_FOLDER =
  /^(?:\..*|node_modules|vendor|venv|site-packages|__pycache__|src|testdata|fixtures|junitreports)$/;

interface Folder {
  path: string;
  depth: number;
  /** Any XML file in it may be a report. */
  holdsReports: boolean;
}

/** Looks in the usual places under `cwd`, and at the paths there that the programs name. */
export async function findXmlFiles(cwd: string, programs: CheckTrace["programs"]): Promise<XmlFiles> {
  const root = realPath(cwd);
  const files = new Map<string, string>();
  const note = (path: string) => {
    const stats = files.size < MAX_FILES ? statOf(path) : undefined;
    if (stats?.isFile()) files.set(path, `${stats.ino} ${stats.size} ${stats.ctimeMs}`);
  };
  // Report folders go first, and the others by depth, so that a large tree does not use up the limit before them.
  const urgent: Folder[] = [];
  const others: Folder[] = [{ path: root, depth: 0, holdsReports: false }];
  for (const path of pathsNamed(programs).filter((path) => path.startsWith(`${root}/`))) {
    if (path.endsWith(".xml")) note(path);
    else if (!path.includes("/node_modules", root.length) && statOf(path)?.isDirectory()) {
      urgent.push({ path, depth: MAX_DEPTH - 1, holdsReports: true });
    }
  }

  const pause = pacer();
  let next = 0;
  for (let count = 0; count < MAX_FOLDERS; count++) {
    const folder = urgent.pop() ?? others[next++];
    if (!folder) break;
    await pause();
    const { path, depth, holdsReports } = folder;
    for (const entry of orNothing(() => readdirSync(path, { withFileTypes: true })) ?? []) {
      const { name } = entry;
      if (entry.isFile() && name.endsWith(".xml") && (holdsReports || REPORT_FILE.test(name))) note(join(path, name));
      if (!entry.isDirectory() || SKIPPED_FOLDER.test(name)) continue;
      const inner = { path: join(path, name), depth: depth + 1, holdsReports };
      if (!holdsReports && REPORT_FOLDER.test(name)) urgent.push({ ...inner, depth: 0, holdsReports: true });
      else if (depth >= MAX_DEPTH) continue;
      else if (holdsReports) urgent.push(inner);
      else if (path === root || !OUTPUT_FOLDER.test(basename(path))) others.push(inner);
    }
  }
  return files;
}

/** Operands, and values as in `--junitxml=out.xml` or `--gtest_output=xml:out/`. Links in them are resolved. */
function pathsNamed(programs: CheckTrace["programs"]): string[] {
  const paths = programs.flatMap(({ words, cwd }) =>
    words.slice(1).map((word) => resolve(cwd, word.split(/[=:]/).at(-1) ?? "")),
  );
  // A name with a placeholder, such as `results-[hash].xml`, stands for the files of its folder.
  return [...new Set(paths)].map((path) => realPath(/[[{*$].*\.xml$/.test(basename(path)) ? dirname(path) : path));
}

/** The text of a regular file of at most `maxBytes` that no link leads to. */
export function readXmlFile(path: string, maxBytes: number): string | undefined {
  if (realPath(path) !== path) return undefined;
  return orNothing(() => {
    const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(file);
      if (!stats.isFile() || stats.size > maxBytes) return undefined;
      const buffer = Buffer.allocUnsafe(stats.size);
      return buffer.toString("utf8", 0, readSync(file, buffer, 0, stats.size, 0));
    } finally {
      closeSync(file);
    }
  });
}
