// A command that needs no approval runs in the sandbox, and the persistent shell is outside it. So the shell's folder
// and variables are copied in for the command, and copied back afterwards.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import type { PersistentShell } from "./persistent-shell.ts";

/** Such a line means something else in another shell. */
export const USES_SHELL_STATE =
  /\$[\w{!?-]|(^|[;&|(\s])(\w+=|(cd|pushd|popd|export|unset|set|declare|local|alias|jobs|wait|exit|type|which|env|printenv)\b)/;
const BUILTIN =
  /^\s*(\w+=[^\s"'\\]*\s*)*$|^\s*(cd|pushd|popd|dirs|pwd|export|unset|set|declare|alias|jobs|wait|exit|type|echo)(\s|$)/;
const USES_JOBS = /(^|[;&|(\n])\s*(jobs|wait)(?=$|[\s;&|)])|\$!/;
/** Each shell has its own. Git's are the sandbox's guard against bare repositories. */
const NOT_CARRIED =
  /^(_|BASH\w*|S?RANDOM|SECONDS|LINENO|EPOCH\w+|PIPESTATUS|FUNCNAME|GROUPS|HISTCMD|DIRSTACK|PPID|E?UID|SHELLOPTS|SHLVL|PWD|GIT_CONFIG_COUNT)$/;

/** Whether it surely starts no program and opens no file, so that there is nothing to confine. */
export const isOnlyBuiltins = (line: string) =>
  !/[`<>(]/.test(line) && line.split(/[;&|\n]/).every((part) => BUILTIN.test(part));

/** Has `run` run a script that does what `line` would do in `shell`, which then takes over its folder and variables. */
export async function withStateOf<Result>(
  shell: PersistentShell,
  line: string,
  run: (script: string) => Promise<Result>,
): Promise<Result> {
  // In files, since on stdout a job's output could pass for state. This is the /tmp that both can write to.
  const folder = mkdtempSync("/tmp/pi2-shell-");
  const [lent, returned, jobs] = [join(folder, "lent"), join(folder, "returned"), join(folder, "jobs")];
  const inShell = (script: string) => Promise.race([shell.run(quietly(script), () => {}), shell.child.exited]);
  // A line can read or set only the variables that it names.
  const names = [...new Set(["OLDPWD", ...(line.match(/[A-Za-z_]\w*/g) ?? [])])].filter(
    (one) => !NOT_CARRIED.test(one),
  );
  const variables = `echo unset -v ${names.join(" ")}; declare -p ${names.join(" ")}`;
  const state = `${variables}; shopt -p; set +o`;
  try {
    await inShell(`jobs -p >|${jobs}; { (unset GIT_CONFIG_COUNT; export -p); ${state}; } >|${lent}`);
    if (USES_JOBS.test(line.replace(/'[^']*'|"[^"$]*"/g, "")) && existsSync(jobs) && readFileSync(jobs).length > 0)
      throw new Error("Nothing ran. Give wait, jobs or $! a call of its own, without other programs on the line.");
    const handBack = quietly(`{ printf 'cd -- %q\\n' "$PWD"; ${state}; } >|${returned}`);
    // These files hold the environment, so they are deleted.
    const borrow = quietly(`. ${lent}; : >|${lent}`);
    const result = await run(`trap ${quote(handBack)} EXIT; ${borrow}; eval -- ${quote(line)}`);
    if (existsSync(returned)) await inShell(`. ${returned}`);
    return result;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Also under `set -e` and `set -x`. */
const quietly = (script: string) => `{ { ${script}; } || :; } 2>/dev/null`;
