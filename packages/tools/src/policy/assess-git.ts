// What a git command runs besides git. A hook is often a script of the project's, which the model can edit.
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { askGit } from "../host-programs.ts";
import { isWithin, realPath } from "../paths.ts";
import type { LineAnalysis } from "../shell/line-analysis.ts";
import { names } from "../shell/options.ts";
import { byName } from "../shell/programs/finding.ts";
import { UNKNOWN } from "../shell/words.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { admitsCommand } from "./installed.ts";
import { commandRule } from "./rule.ts";

const INDEX = "post-index-change";
const REFS = "reference-transaction";
const COMMIT = `${INDEX} ${REFS} pre-commit prepare-commit-msg commit-msg post-commit post-rewrite pre-auto-gc`;
const CHECKOUT = `${INDEX} ${REFS} post-checkout`;

/** The hooks that each subcommand can run. */
const HOOKS = byName({
  "add mv rm apply update-index": INDEX,
  "branch tag notes symbolic-ref": REFS,
  gc: `${REFS} pre-auto-gc`,
  "commit cherry-pick revert": COMMIT,
  "checkout switch restore reset stash worktree bisect": CHECKOUT,
  merge: `${COMMIT} pre-merge-commit post-merge`,
  "rebase am": `${COMMIT} post-checkout pre-rebase applypatch-msg pre-applypatch post-applypatch`,
});
/** They change the work tree to what a commit has. */
const SWITCHES = names("checkout switch restore reset stash merge rebase cherry-pick revert bisect");
const MAY_BRING_HOOKS = [...SWITCHES, "mv", "apply", "am", "worktree"];
const SIGNED = names("commit merge rebase cherry-pick revert am");
const ONLY_LISTS = /^(branch|tag)( -[avr]+| --(list|show-current|all))*$|^(stash|worktree) (list|show)\b/;
const MAX_FOLDERS = 8;

export function assessGitCalls(calls: LineAnalysis["gitCalls"], line: string, context: PolicyContext): Assessment[] {
  if (context.runsAnything) return [];
  const repositories = new Map<string, ReturnType<typeof settingsIn>>();
  const settingsOf = (folder: string) => {
    if (!repositories.has(folder)) repositories.set(folder, settingsIn(folder, context));
    return repositories.get(folder) ?? [];
  };
  return calls.flatMap(({ words, folders }): Assessment[] => {
    const [name = "", ...args] = words.map(({ text }) => text);
    const text = ["git", name, ...args].join(" ");
    const possible = names(HOOKS.get(name) ?? "");
    if (possible.length === 0 || ONLY_LISTS.test(text.slice("git ".length))) return [];
    const found = folders
      .slice(0, MAX_FOLDERS)
      .filter((folder) => !folder.includes(UNKNOWN))
      .flatMap(settingsOf);
    const hook = found.flatMap(({ hooks }) => hooks).find((one) => possible.includes(one));
    // The command itself may put a hook there.
    const mayRunHook =
      hook !== undefined || (MAY_BRING_HOOKS.includes(name) && found.some(({ inWorkTree }) => inWorkTree));
    const asksToSign = args.some(
      (arg) => /^(-[a-z]*S|--gpg-sign)/.test(arg) || (name === "tag" && /^(-[a-z]*[su]|--sign)/.test(arg)),
    );
    const isSet =
      found.some(({ signed }) => signed.includes(name)) && !/commit\.gpgsign=false|--no-gpg-sign/i.test(line);
    const signs = context.sandbox?.confines === "unasked" && [...SIGNED, "tag"].includes(name) && (asksToSign || isSet);

    const admitted = context.allow.admitsLine(line) || admitsCommand(context.allow, "bash", text);
    const rule = name === "commit" ? "bash(git commit *)" : commandRule(text);
    const asked = { risk: "run", action: `run ${text}`, admitted, rule } as const;
    return [
      ...(SWITCHES.includes(name) ? [{ risk: "read", action: `run ${text}`, needs: "checkout" } as const] : []),
      ...(mayRunHook
        ? [{ ...asked, concern: `git would run ${hook ? `its ${hook} hook` : "hooks"}`, runsHooks: true }]
        : []),
      ...(signs ? [{ ...asked, concern: "signing needs your keys", signs }] : []),
    ];
  });
}

function settingsIn(folder: string, { workspace, home, env = { HOME: home } }: PolicyContext) {
  const ask = (...args: string[]) => `${askGit({ env, workspace }, folder, args)}`;
  const named = ask("rev-parse", "--git-path", "hooks").replace(/\n$/, "");
  if (!named) return [];
  const path = realPath(resolve(folder, named));
  const isProgram = (name: string) => orNothing(() => (statSync(join(path, name)).mode & 0o111) !== 0);
  const signing = ask("config", "--bool", "--get-regexp", String.raw`^(commit|tag)\.gpgsign$`);
  const signs = (what: string) =>
    signing
      .split("\n")
      .findLast((row) => row.startsWith(what))
      ?.endsWith(" true");
  return {
    hooks: (orNothing(() => readdirSync(path)) ?? []).filter(isProgram),
    inWorkTree: workspace.some((root) => isWithin(realPath(root), path)) && !path.split("/").includes(".git"),
    signed: [...(signs("commit") ? SIGNED : []), ...(signs("tag") ? ["tag"] : [])],
  };
}
