// Git keeps its own copy of a committed file, which no sandbox can hide. So git is asked which files a command would
// print. These questions run outside the sandbox, and so never have git read the work tree, which could start a filter.
import { lstatSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { runGit } from "../host-programs.ts";
import { realPath } from "../paths.ts";
import { repositoryOf } from "../secrets/sources.ts";
import { type GitOutput, gitOutputOf } from "../shell/git-output.ts";
import type { LineAnalysis } from "../shell/line-analysis.ts";
import { UNKNOWN } from "../shell/words.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import type { DenyRules } from "./deny-rules.ts";

const SETTINGS = ["diff.relative=false", "log.diffMerges=separate", "log.showSignature=false"];
const AS_NAMES = ["--name-status", "-z", "--no-ext-diff", "--no-textconv"];
const IN_INDEX = /([^\0]+)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n/g;
/** They turn uncommitted changes into what a later command of the same line shows. */
const RECORDS = /^(add|commit|stash|rm|mv|update-index)$/;
/** After these, a revision may mean another commit than it does now. */
const MOVES = /^(checkout|switch|reset|merge|rebase|cherry-pick|revert|am|pull|fetch|bisect)$/;
/** In a revision. A date in braces has colons of its own, and `:/text` finds a commit. */
const PATH_IN = /^(?::[0-3]|(?:\{[^}]*\}|[^:{])*):([^/].*)/s;
const MAX_ADVISED = 5;

class Unanswered extends Error {}

/** By repository, the denied files in the history of `tips`, by their ids. */
const histories = new WeakMap<DenyRules, Map<string, { tips: Set<string>; blobs: Map<string, string> }>>();

/** `isConfined` says that the command cannot read denied files in the work tree. */
export function assessGitOutput(
  calls: LineAnalysis["gitCalls"],
  context: PolicyContext,
  isConfined: boolean,
): Assessment[] {
  if (!context.deny.hidesAny) return [];
  return calls.flatMap(({ words, folders }, at) =>
    folders.flatMap((given): Assessment[] => {
      // As in `cd "$(git rev-parse --show-toplevel)"`.
      const folder = realPath(given.includes(UNKNOWN) ? context.cwd : given);
      const [root, output] = [repositoryOf(folder), gitOutputOf(words, folder)];
      if (!root || !output) return [];
      const name = words[0]?.value ?? "";
      const earlier = calls.slice(0, at).map(({ words }) => words[0]?.value ?? "");
      const repository = new Repository(root, folder, context);
      const isExact = output.isExact && !earlier.some((one) => MOVES.test(one));
      try {
        const paths = [
          ...repository.named(output),
          ...repository.printed(name, { ...output, isExact }, isConfined),
          ...(output.source !== "named" && earlier.some((one) => RECORDS.test(one))
            ? repository.uncommitted(output.pathspecs)
            : []),
        ];
        return refusalOf([...new Set(paths)], repository, output.source);
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        const concern = "it covers too much history to check for denied files";
        return [
          { risk: "guarded", action: `run git ${name}`, concern, advice: "Name fewer commits.", staysInside: true },
        ];
      }
    }),
  );
}

function refusalOf(paths: string[], repository: Repository, source: GitOutput["source"]): Assessment[] {
  const denied = paths.filter((path) => repository.ruleFor(path));
  const [first] = denied;
  if (first === undefined) return [];
  const outermost = (path: string) =>
    path
      .split("/")
      .map((_, at, parts) => parts.slice(0, at + 1).join("/"))
      .find((part) => repository.ruleFor(part));
  const exclusions = [...new Set(denied.map(outermost))].slice(0, MAX_ADVISED).map((path) => quote(`:/!${path}`));
  const canExclude = source === "commits" || source === "changes" || source === "tree";
  return [
    {
      risk: "read",
      action: `read ${join(repository.root, first)} from git`,
      deniedBy: repository.ruleFor(first),
      advice: canExclude ? `To leave that out, end git's arguments with: -- ${exclusions.join(" ")}` : undefined,
    },
  ];
}

/** Its methods return paths from its root. */
class Repository {
  readonly root: string;
  readonly #folder: string;
  readonly #context: PolicyContext;

  constructor(root: string, folder: string, context: PolicyContext) {
    this.root = root;
    this.#folder = folder;
    this.#context = context;
  }

  ruleFor(path: string): string | undefined {
    const { deny } = this.#context;
    const absolute = join(this.root, path);
    return deny.isTemplate(absolute) ? undefined : deny.path("read", absolute);
  }

  /** As in `HEAD:a`, `:0:./a`, the id of a blob, and the path of a file that has been deleted. */
  named({ source, revisions, pathspecs }: GitOutput): string[] {
    const fromHere = (path: string) => relative(this.root, resolve(this.#folder, path));
    const paths = revisions.flatMap((revision) => {
      const path = PATH_IN.exec(revision)?.[1];
      return path === undefined ? [] : /^\.\.?\//.test(path) ? fromHere(path) : path;
    });
    const ids = revisions.filter((revision) => /^[\da-f]{4,64}$/.test(revision));
    const blobs = this.#objects(ids).flatMap(({ id, type }) =>
      type === "blob" ? (this.#history().get(id) ?? []) : [],
    );
    const operands = source === "named" ? [...revisions, ...pathspecs].filter((word) => !word.includes(":")) : [];
    return [...paths, ...blobs, ...operands.map(fromHere)].filter((path) => !path.includes(UNKNOWN));
  }

  printed(name: string, output: GitOutput, isConfined: boolean): string[] {
    const { source, revisions, pathspecs, selection, isExact } = output;
    // What is left of `show HEAD:a` or `show $commit:a` once the files that it names have been dealt with.
    const others = revisions.filter((word) => isUnknown(PATH_IN.exec(word)?.[1] ?? UNKNOWN));
    if (source === "named") return name === "cat-file" && others.some(isUnknown) ? this.#ever([]) : [];
    if (name === "show" && revisions.length > 0 && others.length === 0) return [];
    if (source === "any" || !isExact) return [...this.#ever(pathspecs), ...this.uncommitted(pathspecs)];

    const limits = ["--", ...pathspecs];
    if (source === "stash") return this.#names("stash", "show", ...AS_NAMES, "--include-untracked", ...revisions);
    if (source === "tree") {
      if (revisions.length > 0) return revisions.flatMap((revision) => this.#filesOf(revision, pathspecs));
      const isWorkTree = !selection.includes("--cached");
      return isConfined && isWorkTree ? [] : this.#names("ls-files", "-z", "--full-name", ...limits);
    }
    if (source === "changes") {
      const isBetweenCommits = revisions.length > 1 || revisions.some((revision) => /\.\.|\^[!-]/.test(revision));
      if (isBetweenCommits)
        return this.#names("diff", ...AS_NAMES, ...selection, ...limits).flatMap((path) => inEach(revisions, path));
      const isStaged = selection.some((word) => word === "--cached" || word === "--staged");
      const showsStaged = isStaged || revisions.length > 0 || !name.startsWith("diff");
      return [
        ...(showsStaged ? this.#names("diff", "--cached", ...AS_NAMES, ...selection, ...limits) : []),
        ...(isStaged ? [] : this.#modified(pathspecs)),
        ...(isConfined && !isStaged && revisions.length > 0 ? this.#seemingDeleted(pathspecs) : []),
      ];
    }

    const commits = selection.filter((word) => !revisions.includes(word) || others.includes(word));
    if (name === "diff-tree") return this.#names(name, "-r", ...AS_NAMES, ...commits, ...limits);
    // `format-patch main` means the commits since then.
    const isSince = name === "format-patch" && commits.length === 1 && !/^-|\.\./.test(commits[0] ?? "");
    const command = name === "show" ? ["show"] : name === "reflog" ? ["log", "-g"] : ["log"];
    return this.#names(...command, "--format=", ...AS_NAMES, ...(isSince ? [`${commits[0]}..`] : commits), ...limits);
  }

  uncommitted(pathspecs: string[]): string[] {
    return [...this.#names("diff", "--cached", ...AS_NAMES, "--", ...pathspecs), ...this.#modified(pathspecs)];
  }

  /** The denied files whose size or time is not what the index has. */
  #modified(pathspecs: string[]): string[] {
    const listing = this.#ask(["ls-files", "-z", "--full-name", "--debug", "--", ...pathspecs]);
    return [...listing.matchAll(IN_INDEX)].flatMap(([, path = "", seconds, nanoseconds, size]) => {
      if (!this.ruleFor(path)) return [];
      const stats = orNothing(() => lstatSync(join(this.root, path), { bigint: true }));
      const time = BigInt(seconds ?? 0) * 1_000_000_000n + BigInt(nanoseconds ?? 0);
      return stats?.mtimeNs === time && `${stats.size}` === size ? [] : path;
    });
  }

  /** In the sandbox git cannot enter a denied folder, so against a commit it prints the files there as deleted. */
  #seemingDeleted(pathspecs: string[]): string[] {
    // Another letter marks a file that git has been told not to look at.
    const entries = this.#ask(["ls-files", "-z", "-v", "--full-name", "--", ...pathspecs]).split("\0");
    const paths = entries.flatMap((entry) => (/^[HM] /.test(entry) ? entry.slice(2) : []));
    return paths.filter((path) => dirname(path) !== "." && this.ruleFor(dirname(path)));
  }

  #filesOf(revision: string, pathspecs: string[]): string[] {
    const empty = this.#ask(["hash-object", "-t", "tree", "--stdin"]).trim();
    const limits = pathspecs.length > 0 ? pathspecs : ["."];
    return this.#names("diff-tree", "-r", ...AS_NAMES, empty, revision, "--", ...limits).flatMap((path) =>
      inEach([revision], path),
    );
  }

  /** For a command whose commits cannot be told. */
  #ever(pathspecs: string[]): string[] {
    const denied = [...this.#history().values()];
    if (denied.length === 0 || pathspecs.length === 0) return denied;
    const all = ["--all", "--reflog", "--full-history", "--no-renames", "--format="];
    return this.#names("log", ...all, ...AS_NAMES, "--", ...pathspecs);
  }

  #history(): Map<string, string> {
    const byRoot = histories.get(this.#context.deny) ?? new Map();
    const known = byRoot.get(this.root) ?? { tips: new Set(), blobs: new Map() };
    histories.set(this.#context.deny, byRoot.set(this.root, known));
    const tips = this.#ask(["rev-list", "--no-walk", "--all", "--reflog"]).match(/\w+/g) ?? [];
    const commits = [...tips, ...Array.from(known.tips, (tip) => `^${tip}`)];
    const options = ["--objects", "--indexed-objects", "--missing=allow-any", "--ignore-missing", "--stdin"];
    const listing = this.#ask(["rev-list", ...options], commits.map((commit) => `${commit}\n`).join(""));
    for (const [, id, path = ""] of listing.matchAll(/^(\w+) (.+)/gm))
      if (this.ruleFor(path)) known.blobs.set(id, path);
    for (const tip of tips) known.tips.add(tip);
    return known.blobs;
  }

  #objects(revisions: string[]): { id: string; type: string }[] {
    if (revisions.length === 0) return [];
    const rows = this.#ask(["cat-file", "--batch-check"], `${revisions.join("\n")}\n`).matchAll(/^(\w+) (\w+)/gm);
    return Array.from(rows, ([, id = "", type = ""]) => ({ id, type }));
  }

  #names(...args: string[]): string[] {
    const words = this.#ask(args).split("\0");
    return args.includes("--name-status") ? withoutStatuses(words) : words.filter(Boolean);
  }

  /** Where git fails, the command itself prints nothing either. */
  #ask(args: string[], input?: string): string {
    const { workspace, home, env = { HOME: home } } = this.#context;
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    const { stdout, error } = runGit({ env, workspace }, this.#folder, [...settings, ...args], input);
    if (/^(ETIMEDOUT|ENOBUFS|E2BIG)$/.test((error as NodeJS.ErrnoException | undefined)?.code ?? ""))
      throw new Unanswered();
    return String(stdout ?? "");
  }
}

/** Only its place tells a status from a file named `M`. One path follows it, or two for a rename or a copy. */
function withoutStatuses(words: string[]): string[] {
  let pathsDue = 0;
  return words.filter((word) => {
    if (pathsDue > 0) {
      pathsDue--;
      return true;
    }
    const status = /^\s*([A-Z]+\d*)$/.exec(word)?.[1];
    if (status) pathsDue = /^[RC]\d/.test(status) ? 2 : 1;
    return !status && word.trim() !== "";
  });
}

/** The paths in a tree such as `HEAD:src` are from there. */
const inEach = (revisions: string[], path: string) =>
  revisions.map((revision) => join(PATH_IN.exec(revision)?.[1] ?? "", path));
const isUnknown = (word: string) => word.includes(UNKNOWN);
