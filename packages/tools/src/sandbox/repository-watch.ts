// A repository's config and hooks name programs that git runs later, outside the sandbox. The project's own are
// read-only. Those of any other repository in the workspace are switched off if a command has added them.
import { createHash, randomUUID } from "node:crypto";
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { namedGitFolders } from "../git-folders.ts";
import { askGit } from "../host-programs.ts";
import { isWithin, realPath } from "../paths.ts";
import { folderIndexOf } from "../secrets/folder-index.ts";
import { keptFolderOf } from "./kept-folder.ts";

/** Git keeps gaining settings that name a program, so these are the ones that are known not to. */
const HARMLESS =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|safecrlf|quotepath|worktree|sparsecheckout(cone)?)|(user|author|committer|advice|color|extensions|index|init\.defaultbranch|push\.default|pull\.(rebase|ff)|gc\.auto|lfs\.repositoryformatversion)(\..*)?|(commit|tag)\.gpgsign|branch\..*\.(remote|merge|rebase|description)|remote\..*\.(url|pushurl|fetch|push|mirror|tagopt|promisor|partialclonefilter)|submodule\.(.*\.)?(url|active|branch))$/;
/** The search takes at most this share of the time. */
const SEARCH_SHARE = 1 / 30;
/** File times lag behind the clock by a tick. */
const SLACK_MS = 20;

const changeOf = (path: string) => orNothing(() => lstatSync(path).ctimeMs) ?? 0;
const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

type Span = { from: number; to: number };
type Report = (message: string) => void;

/** Runs the check that a killed pi2 did not get to in this workspace. */
export function checkAfterKill(toolbox: ToolboxContext, report: Report): void {
  forEachLeft(keptFolderOf(toolbox), realPath(toolbox.workspace[0] ?? toolbox.cwd), (left) => {
    new RepositoryWatch({ ...toolbox, workspace: left.roots }, left.writable, left.guarded, report, left);
  });
}

export class RepositoryWatch {
  /** The git folders whose settings are read-only. */
  guarded: string[] = [];
  readonly #toolbox: ToolboxContext;
  readonly #writable: string[];
  readonly #report: Report;
  readonly #note: UncheckedNote;
  /** The hashes of the settings and hooks that are the user's. */
  readonly #known: Set<string>;
  /** When each config had last changed, as it was read. */
  readonly #read = new Map<string, number>();
  readonly #gitlinks = new Map<string, { change: number; paths: string[] }>();
  /** When commands ran. */
  readonly #spans: Span[];
  #searched = 0;
  #due = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Checks at once, to record which settings are the user's, unless an `earlier` watch has done so. */
  constructor(
    toolbox: ToolboxContext,
    writable: string[],
    guarded: string[],
    report: Report,
    earlier?: Span & { known: string[] },
  ) {
    this.#toolbox = toolbox;
    this.#writable = writable;
    this.guarded = guarded;
    this.#report = report;
    this.#note = new UncheckedNote(keptFolderOf(toolbox));
    this.#known = new Set(earlier?.known);
    this.#spans = earlier ? [earlier] : [];
    this.#search();
  }

  /** Something may write from now until the returned function is called. */
  begin(): () => void {
    const span = { from: Date.now() - SLACK_MS, to: Number.POSITIVE_INFINITY };
    this.#spans.push(span);
    if (!this.#note.exists) this.#writeNote(span);
    return () => {
      span.to = Date.now();
      const wait = this.#due - performance.now();
      if (wait <= 0) this.check();
      else this.#timer ??= setTimeout(() => this.check(), wait).unref();
    };
  }

  /** Call it before anything runs outside. */
  check(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#spans.some(({ to }) => to >= this.#searched)) this.#search();
  }

  #search(): void {
    const began = performance.now();
    this.#searched = Date.now();
    for (const entry of this.#toolbox.workspace.map(realPath).flatMap((root) => this.#repositoriesIn(root))) {
      const { own = entry, common = own } = namedGitFolders(entry) ?? {};
      for (const folder of new Set([own, common])) {
        if (this.guarded.includes(folder)) continue;
        try {
          this.#examine(folder, entry);
        } catch (error) {
          this.#report(
            `Look at the settings in ${folder} before you use git there. They could not be checked: ${messageOf(error)}`,
          );
        }
      }
    }
    this.#due = performance.now() + (performance.now() - began) / SEARCH_SHARE;
    const open = this.#spans.find(({ to }) => to === Number.POSITIVE_INFINITY);
    if (open) this.#writeNote(open);
    else this.#note.remove();
  }

  #writeNote({ from }: Span): void {
    const roots = this.#toolbox.workspace.map(realPath);
    this.#note.write({ roots, writable: this.#writable, guarded: this.guarded, known: [...this.#known], from });
  }

  /** Each `.git`, and each folder that git would take for a bare repository. */
  #repositoriesIn(root: string): string[] {
    const found: string[] = [];
    folderIndexOf(this.#toolbox).walk(root, (path, { name }) => {
      if (name === ".git") found.push(path);
      if (name === "HEAD" && ["objects", "commondir"].some((part) => existsSync(join(dirname(path), part))))
        found.push(dirname(path));
    });
    return [...new Set([...found, ...this.#gitlinksOf(root)])];
  }

  /** Git enters these on every `git status`, even in a folder that the walk leaves out. */
  #gitlinksOf(root: string): string[] {
    const change = changeOf(join(namedGitFolders(join(root, ".git"))?.own ?? root, "index"));
    if (change && this.#gitlinks.get(root)?.change !== change) {
      const rows = `${askGit(this.#toolbox, root, ["ls-files", "-sz"])}`.split("\0");
      const paths = rows.flatMap((row) =>
        row.startsWith("160000") ? join(root, row.replace(/^[^\t]*\t/, ""), ".git") : [],
      );
      this.#gitlinks.set(root, { change, paths });
    }
    return this.#gitlinks.get(root)?.paths ?? [];
  }

  #examine(folder: string, entry: string): void {
    const isOurs = (path: string) =>
      this.#writable.some((outer) => isWithin(outer, realPath(path))) &&
      [path, realPath(path), folder, entry]
        .map(changeOf)
        .some((time) => this.#spans.some(({ from, to }) => time >= from && time <= to + 1));
    const isNew = (content: string | Buffer, path: string) => {
      const hash = hashOf(content);
      if (!isOurs(path)) this.#known.add(hash);
      return !this.#known.has(hash);
    };

    for (const file of ["config", "config.worktree"].map((name) => join(folder, name))) {
      const change = changeOf(realPath(file));
      if (!change || this.#read.get(file) === change || !statSync(file).isFile()) continue;
      const settings = `${askGit(this.#toolbox, "/", ["config", "--file", file, "--list", "-z"])}`.split("\0");
      const keyOf = (setting: string) => setting.split("\n", 1)[0] ?? "";
      const added = settings.filter((one) => one && !HARMLESS.test(keyOf(one)) && isNew(one, file));
      if (added.length > 0) this.#unset(file, [...new Set(added.map(keyOf))]);
      this.#read.set(file, changeOf(realPath(file)));
    }

    for (const name of orNothing(() => readdirSync(join(folder, "hooks"))) ?? []) {
      const hook = join(folder, "hooks", name);
      const stats = orNothing(() => statSync(hook));
      if (name.includes(".") || !stats?.isFile() || !(stats.mode & 0o111)) continue;
      if (!isNew(readFileSync(hook), hook)) continue;
      chmodSync(hook, stats.mode & 0o666);
      this.#report(
        `A confined command wrote the git hook ${hook}, which would run outside the sandbox. It is switched off; chmod +x turns it on.`,
      );
    }
  }

  #unset(file: string, keys: string[]): void {
    const copy = `${file}.pi2-${Date.now()}`;
    orNothing(() => copyFileSync(file, copy, constants.COPYFILE_EXCL));
    // Git would give up at a lock file, and a command could have left one.
    const draft = `${copy}.new`;
    copyFileSync(file, draft, constants.COPYFILE_EXCL);
    for (const key of keys) askGit(this.#toolbox, "/", ["config", "--file", draft, "--unset-all", "--", key]);
    renameSync(draft, file);
    this.#report(
      `A confined command set ${keys.join(", ")} in ${file}, which could make git run a program outside the sandbox. That is taken out; the file as it was is ${copy}.`,
    );
  }
}

// A note on disk that commands have run since the repositories were last checked. If we are killed, the next pi2 checks.

export interface Unchecked {
  roots: string[];
  writable: string[];
  guarded: string[];
  /** The hashes of the settings and hooks that are the user's. */
  known: string[];
  from: number;
}

/** How often the note is touched. Its mtime marks when commands last ran, so later changes count as the user's. */
const BEAT_MS = 1000;
const NAME = /^unchecked-(\d+)-/;

class UncheckedNote {
  readonly #path: string;
  #beat: NodeJS.Timeout | undefined;

  constructor(folder: string) {
    this.#path = join(folder, `unchecked-${process.pid}-${randomUUID()}`);
  }

  get exists(): boolean {
    return this.#beat !== undefined;
  }

  write(unchecked: Unchecked): void {
    orNothing(() => writeFileSync(this.#path, JSON.stringify(unchecked)));
    const touch = () => orNothing(() => utimesSync(this.#path, new Date(), new Date()));
    this.#beat ??= setInterval(touch, BEAT_MS).unref();
  }

  remove(): void {
    clearInterval(this.#beat);
    if (this.#beat) orNothing(() => rmSync(this.#path));
    this.#beat = undefined;
  }
}

/** Calls `check` for each note that a pi2 which has ended left about `root`, and removes the note. */
function forEachLeft(folder: string, root: string, check: (left: Unchecked & { to: number }) => void): void {
  for (const name of orNothing(() => readdirSync(folder)) ?? []) {
    const pid = Number(NAME.exec(name)?.[1]);
    if (!pid || orNothing(() => process.kill(pid, 0))) continue;
    const path = join(folder, name);
    const left = orNothing((): Unchecked & { to: number } => ({
      ...JSON.parse(readFileSync(path, "utf8")),
      to: statSync(path).mtimeMs + 3 * BEAT_MS,
    }));
    if (left && !left.roots.includes(root)) continue;
    if (left) check(left);
    rmSync(path, { force: true });
  }
}
