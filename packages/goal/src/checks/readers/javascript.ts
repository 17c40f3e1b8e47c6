import { all } from "../../matches.ts";
import { distinct, ifComplete, sum, type Tally, tally } from "../tally.ts";
import { ownTitle, sections } from "./text.ts";

export function readNodeTest(text: string): Tally | undefined {
  if (!/^[#ℹ] duration_ms \d/m.test(text)) return undefined;
  const count = (what: string) => sum(text, new RegExp(`^[#ℹ] (?:${what}) (\\d+)$`, "gm"));
  const listing = text.replace(/^test at .*\n✖ .*/gm, "");
  const lines = listing.matchAll(/^( *)(?:(ok|not ok) \d+ - (.*)|([✔✖]) (.*) \([\d.]+ms\)( # .*)?)$/gm);
  const groups = new Set([...all(text, /^▶ (.*)/gm), ...all(text, /^# Subtest: (.*)\n {4}# Subtest/gm)]);
  const names: string[] = [];
  const failures: string[] = [];
  const broken: string[] = [];
  const silent: string[] = [];
  for (const [, indent, tap, tapName, mark, specName, directive] of lines) {
    const name = tapName ?? specName ?? "";
    if (directive || / # (SKIP|TODO)\b/.test(name)) continue;
    // A file that reports no test is itself listed, and counted, as one.
    const isFile = !indent && /^(\/.*|\S+)\.[cm]?[jt]s$/.test(name) && !groups.has(name);
    const ok = tap === "ok" || mark === "✔";
    if (isFile) (ok ? silent : broken).push(name);
    else names.push(name);
    if (!isFile && !ok) failures.push(name);
  }
  const passed = Math.max(0, count("pass") - silent.length);
  const failed = Math.max(0, count("fail|cancelled") - broken.length);
  const found = { passed, failed, skipped: count("skipped|todo"), unloaded: broken.length, broken, silent };
  // A suite fails with its tests, but unlike a test with subtests it is not counted.
  const leaves = failures.filter((name) => !groups.has(name));
  const failing = [leaves, failures].find(({ length }) => length >= failed);
  return tally({ ...found, names: names.length >= passed + failed ? names : undefined, failing });
}

/** Jest and Vitest word their totals alike. `failures` may list a test once for each of its errors. */
function readTotals(summary: string, names: string[], failures: string[], unloaded: number): Tally {
  const passed = sum(summary, /(\d+) passed/g);
  const failed = sum(summary, /(\d+) failed/g);
  const skipped = sum(summary, /(\d+) (?:skipped|todo)/g);
  const failing = ifComplete(failures, failed) ?? ifComplete(distinct(failures), failed);
  return tally({ passed, failed, skipped, unloaded, names: ifComplete(names, passed + failed), failing });
}

export function readVitest(text: string): Tally | undefined {
  const summary = all(text, /^ +Tests {2}(?:\d.*|no tests)|^No test files found/gm).join("\n");
  if (!summary) return undefined;
  // Only the verbose reporter names tests the same way whether they pass or fail.
  const names = all(text, /^ [✓×] (.+ > .+?)(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/gm);
  const { inside } = sections(text, /^⎯+ Failed Tests \d/, /^ +Test Files /);
  const failures = all(inside.join("\n"), /^ FAIL {2}(.+ > .+)/gm);
  return readTotals(summary, names, failures, all(text, /^ FAIL .* \[ .* \]$/gm).length);
}

export function readJest(text: string): Tally | undefined {
  const summary = all(text, /^Tests: .*\d total$|^No tests found/gm).join("\n");
  if (!summary) return undefined;
  const names = all(text, /^ +[✓✕] (.+?)(?: \([\d.]+ m?s\))?$/gm).map(ownTitle);
  const { outside } = sections(text, /^Summary of all failing tests$/, /^Test Suites: /);
  const failures = all(outside, /^ {2}● (?!Console$|Test suite failed to run)(.+)/gm);
  const found = readTotals(summary, names, failures, all(outside, /^ +● Test suite failed to run/gm).length);
  return { ...found, failing: found.failing?.map(ownTitle) };
}

const AVA_TOTAL =
  /^ {2}\d+ (?:(?:tests?|hooks?) (?:passed|failed|skipped|todo|remained pending after a timeout)|known failures?|uncaught exceptions?|unhandled rejections?)$/gm;

export function readAva(text: string): Tally | undefined {
  const summary = /^ {2}─$/m.test(text) ? all(text, AVA_TOTAL).join("\n") : "";
  if (!summary)
    return /^ {2}[✘✖] Couldn.t find any (?:files to test|matching tests)/m.test(text) ? tally({}) : undefined;
  const passed = sum(summary, /(\d+) tests? passed/g);
  const failed = sum(summary, /(\d+) tests? failed/g);
  const unfinished = sum(summary, /(\d+) (?:hooks? failed|tests? remained)/g);
  const passes = all(text, /^ {2}✔ (?!\[expected fail\])(.+?)(?: \((?:[\d.]+(?:ms|s|m) ?)+\))?$/gm);
  // The error follows the title on its line. The title alone heads the details further down.
  const headings = new Set(all(text, /(?<=\n\n) {2}(\S.*)/g));
  const failures = all(text, /^ {2}(?:✘ \[fail\]:|✖) (.+)/gm).flatMap((line) => longestStartIn(headings, line) ?? []);
  const failing = unfinished > 0 ? undefined : ifComplete(failures.map(ownTitle), failed);
  // AVA 6 leaves out the number of passes when a test has failed.
  const passing = passed > 0 ? ifComplete(passes, passed) : passes;
  return tally({
    passed: passed || passes.length,
    failed: failed + unfinished,
    ran: (passed || passes.length) + failed,
    skipped: sum(summary, /(\d+) (?:tests? (?:skipped|todo)|known)/g),
    unloaded: sum(summary, /(\d+) un(?:caught|handled)/g),
    names: passing && failing && [...passing.map(ownTitle), ...failing],
    failing,
  });
}

function longestStartIn(candidates: ReadonlySet<string>, line: string): string | undefined {
  for (let end = line.length; end > 0; end = line.lastIndexOf(" ", end - 1)) {
    if (candidates.has(line.slice(0, end))) return line.slice(0, end);
  }
  return undefined;
}

export function readUvu(text: string): Tally | undefined {
  const summary = all(text, /^ {2}Total: +\d+\n {2}Passed: +\d+\n {2}Skipped: +\d+$/gm).join("\n");
  if (!summary) return undefined;
  const passed = sum(summary, /Passed: +(\d+)/g);
  const failed = Math.max(0, sum(summary, /Total: +(\d+)/g) - passed);
  const failing = ifComplete(all(text, /^ {3}FAIL {2}[^"\n]*"(.*)"$/gm), failed);
  return tally({ passed, failed, skipped: sum(summary, /Skipped: +(\d+)/g), failing });
}
