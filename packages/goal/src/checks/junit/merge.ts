import { setImmediate } from "node:timers/promises";
import { gradleTasksIn } from "../readers/jvm.ts";
import { plain, type Report } from "../report.ts";
import { RUNNER_NAMES, RUNNERS } from "../runners.ts";
import { sumOf, type Tally, tallyOf } from "../tally.ts";
import type { CheckTrace } from "../trace.ts";
import { readXmlFile, type XmlFiles } from "./files.ts";

interface Run {
  programs: CheckTrace["programs"];
  output: string;
  ok: boolean;
  before: XmlFiles;
  after: XmlFiles;
}

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_TOTAL_BYTES = 128 * 1024 * 1024;

const MAVEN_FILE = /\/(?:surefire|failsafe)-reports\/TEST-[^/]*$/;
/** Captures the folder of the project and the name of the task. */
const GRADLE_FILE = /^(.*)\/build\/test-results\/([^/]+)\/TEST-[^/]*$/;

/** Adds to `report` what the JUnit XML of this run says. */
export async function addXmlReports(report: Report, run: Run): Promise<void> {
  const written = [...run.after].filter(([path, stamp]) => run.before.get(path) !== stamp).map(([path]) => path);
  const ofGradle = [...new Set([...written.filter((path) => GRADLE_FILE.test(path)), ...reusedByGradle(run)])];
  const gradle = await readAll(ofGradle);
  const maven = await readAll(written.filter((path) => MAVEN_FILE.test(path)));
  const other = await readAll(written.filter((path) => !MAVEN_FILE.test(path) && !GRADLE_FILE.test(path)));
  if (other) addOther(report, other, run);
  if (gradle) report.tests.Gradle = withPrintedFailures(gradle, report.tests.Gradle);
  if (maven) report.tests.Maven = withPrintedFailures(maven, report.tests.Maven);
}

/** A failure must not be lost because its file could not be read. */
const withPrintedFailures = (xml: Tally, printed: Tally | undefined) =>
  printed && printed.failed > xml.failed + xml.unloaded ? printed : xml;

/** Adds XML from an unknown runner. If there is a printed report too, both are taken to describe the same tests. */
function addOther({ tests }: Report, xml: Tally, { programs, ok }: Run): void {
  const printed = RUNNER_NAMES.filter((name) => tests[name]);
  if (printed.length === 0) {
    // If an unknown program failed before a known runner began, the runs that get further will have a printed report.
    const isCutShort =
      !ok && programs.some(({ runner }) => !runner) && programs.some(({ runner }) => runner && RUNNERS[runner].read);
    if (!isCutShort) tests["JUnit XML"] = xml;
    return;
  }
  for (const name of printed.filter((each) => RUNNERS[each].prefersXml)) {
    const text = tests[name];
    if (text?.ran === xml.ran && text.failed === xml.failed)
      tests[name] = { ...text, names: xml.names, failing: xml.failing };
    // Once the failures are mended the XML may agree, and it spells names in its own way.
    else if (text && text.failed + text.unloaded > 0) text.names = undefined;
  }
}

/** Gradle does not run a test task whose inputs and results are unchanged, so those results hold for this run too. */
function reusedByGradle({ programs, output, ok, after }: Run): string[] {
  const results = [...after.keys()].flatMap((path) => {
    const [, folder, task] = GRADLE_FILE.exec(path) ?? [];
    return folder === undefined ? [] : { path, folder, task };
  });
  if (results.length === 0) return [];
  const tasks = gradleTasksIn(plain(output));
  if (tasks.length === 0) {
    // With --quiet it lists no task, and its success is all there is to go by.
    const isQuiet = ok && programs.some(({ runner }) => runner === "Gradle");
    const asked = new Set(programs.flatMap(({ words }) => words.map((word) => word.split(":").at(-1))));
    return isQuiet ? results.filter(({ task }) => asked.has(task)).map(({ path }) => path) : [];
  }
  const reused = new Set<string>();
  for (const name of new Set(results.map(({ task }) => task))) {
    const folders = [...new Set(results.filter(({ task }) => task === name).map(({ folder }) => folder))];
    const named = tasks
      .filter((task) => task.name === name)
      .map((task) => ({ ...task, folder: folderOf(task.project, folders) }));
    // A project may have a folder of another name. Its results are then among those that no project has claimed.
    const unclaimed = folders.filter((folder) => !named.some((task) => task.folder === folder));
    for (const { folder } of named.filter(({ outcome }) => outcome === "UP-TO-DATE")) {
      for (const each of folder === undefined ? unclaimed : [folder]) reused.add(`${each}\0${name}`);
    }
  }
  return results.filter(({ folder, task }) => reused.has(`${folder}\0${task}`)).map(({ path }) => path);
}

/** The root project holds all the others. */
const folderOf = (project: string, folders: readonly string[]) =>
  project
    ? folders.find((folder) => folder.endsWith(`/${project.replaceAll(":", "/")}`))
    : folders.find((folder) => folders.every((other) => `${other}/`.startsWith(`${folder}/`)));

async function readAll(paths: readonly string[]): Promise<Tally | undefined> {
  if (paths.length === 0) return undefined;
  const { testCasesIn } = await import("./parse.ts");
  const tallies: Tally[] = [];
  let bytesLeft = MAX_TOTAL_BYTES;
  let missedSome = false;
  for (const path of paths.toSorted()) {
    await setImmediate();
    const xml = readXmlFile(path, Math.min(MAX_FILE_BYTES, bytesLeft));
    bytesLeft -= xml?.length ?? 0;
    if (xml !== undefined && !xml.includes("<testsuite")) continue;
    const cases = xml === undefined ? undefined : testCasesIn(xml);
    if (cases) tallies.push(tallyOf(cases));
    else missedSome = true;
  }
  if (tallies.length === 0) return undefined;
  return missedSome ? { ...sumOf(tallies), names: undefined, failing: undefined } : sumOf(tallies);
}
