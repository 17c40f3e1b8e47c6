import { basename } from "node:path";
import type { Arg } from "../words.ts";
import { byName, type Classifier, type Finding, type LineContext } from "./finding.ts";
import { git } from "./git.ts";
import { NETWORK } from "./network.ts";
import { asksForVersion, READERS } from "./readers.ts";
import { WRAPPERS } from "./wrappers.ts";
import { WRITERS } from "./writers.ts";

const PROGRAMS = byName<Classifier>({ ...READERS, ...WRITERS, ...NETWORK, ...WRAPPERS, git });
const INSTALLED = /^(\/(usr\/)?s?bin\/)?[^/]+$/;

/** `mkfs.ext4` and `python3.12` are judged as `mkfs` and `python3`. */
const nameOf = (program: string) => basename(program).replace(/^(mkfs|python3|pip3)\..*/, "$1");

/** Whether its arguments can make it anything but an ordinary command. */
export const isJudged = (program: string) => PROGRAMS.has(nameOf(program));

export function judge(program: string, args: Arg[], around: LineContext): Finding {
  const name = nameOf(program);
  const finding: Finding = asksForVersion(name, args)
    ? { category: "read" }
    : (PROGRAMS.get(name)?.(args, around) ?? { category: "run" });
  // A local `./ls` may do anything, so it is not trusted; a local `./rm` is still treated as `rm`.
  const trusted = INSTALLED.test(program) || (finding.category !== "read" && finding.category !== "git");
  return trusted ? finding : { ...finding, category: "run" };
}
