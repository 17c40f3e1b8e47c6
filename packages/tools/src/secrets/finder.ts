// Decides where and when to search for secrets. Only what a call can reach is searched, so `true` costs almost nothing.
import type { Effect, PlannedCall, Verdict } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import { isWithin } from "../paths.ts";
import type { LineAnalysis } from "../shell/line-analysis.ts";
import type { Match, Secrets } from "../text/redactor.ts";
import { DENIED_MASK, type DeniedText } from "./denied-text.ts";
import { type FolderIndex, folderIndexOf } from "./folder-index.ts";
import type { GitHistory } from "./git-history.ts";
import { scriptRunsGit } from "./git-in-scripts.ts";
import { sweepsHome } from "./home-sweep.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { secretTest } from "./secret-files.ts";
import { filesBeside } from "./siblings.ts";
import { filesInHome, gitConfigOf, kindOf, repositoryOf } from "./sources.ts";
import { secretsInVariable } from "./values.ts";

/** Everything is searched again once this many times the last search's duration has passed. */
const SEARCH_PAUSE = 100;
const MIN_PAUSE_MS = 250;

type When = "before" | "after";

function nextAfter(began: number): number {
  const now = performance.now();
  return now + Math.max(MIN_PAUSE_MS, (now - began) * SEARCH_PAUSE);
}

export class SecretFinder implements Secrets {
  readonly #toolbox: ToolboxContext;
  readonly #known: KnownSecrets;
  readonly #folders: FolderIndex;
  #history?: GitHistory;
  #nextSearch = 0;
  #nextSearchBeside = 0;
  readonly #nextDeepSearch = { before: 0, after: 0 };
  /** Those that the near search does not cover. */
  #largeRoots: string[] = [];
  /** Finds the short secrets whose variables the current command names. */
  #mentioned?: (text: string) => Match[];
  /** What a script of the current command could show out of git, in each of its repositories. */
  #denied: DeniedText[] = [];
  /** The last command line, if all that it could show was known before it ran. */
  #settledLine?: string;

  constructor(toolbox: ToolboxContext) {
    const { shared } = toolbox.redactor;
    this.#toolbox = toolbox;
    this.#folders = folderIndexOf(toolbox);
    this.#known = shared.secrets instanceof KnownSecrets ? shared.secrets : new KnownSecrets();
    shared.secrets = this.#known;
    const variables = Object.entries({ ...toolbox.env, ...toolbox.envOverrides });
    this.#known.add(variables.flatMap(([name, value = ""]) => secretsInVariable(name, value)));
  }

  get count(): number {
    return this.#known.count;
  }

  find(text: string): Match[] {
    return this.#known.find(text).concat(this.#mentioned?.(text) ?? [], ...this.#denied.map((one) => one.find(text)));
  }

  unfinishedAt(text: string): number {
    return Math.min(this.#known.unfinishedAt(text), ...this.#denied.map((one) => one.unfinishedAt(text)));
  }

  isMask(text: string): boolean {
    return text === DENIED_MASK || this.#known.isMask(text);
  }

  /** For a file that a call names or shows, wherever it lies. */
  readFile(path: string): void {
    this.#known.readFile(path, kindOf(path, this.#toolbox));
  }

  /** For a program that may read anything. The depths of a large workspace are searched at first, and then seldom. */
  async searchAll(when: When, signal?: AbortSignal): Promise<void> {
    this.#searchNear();
    await this.#searchDeep(when, signal);
    this.#searchBeside();
  }

  /** The top of the workspace, and the home folder. */
  #searchNear(): void {
    const { workspace, cwd, home } = this.#toolbox;
    const began = performance.now();
    this.#largeRoots = [];
    const roots = [...new Set([...workspace, cwd])];
    for (const root of roots) {
      const { files, isAll } = this.#folders.near(root);
      if (!isAll) this.#largeRoots.push(root);
      for (const path of files) this.readFile(path);
    }
    for (const path of [...roots.flatMap(gitConfigOf), ...filesInHome(home)]) this.#known.readFile(path, "secrets");
    this.#nextSearch = nextAfter(began);
  }

  async #searchDeep(when: When, signal?: AbortSignal): Promise<void> {
    const began = performance.now();
    if (began < this.#nextDeepSearch[when] || this.#largeRoots.length === 0) return;
    for (const root of this.#largeRoots)
      for (const path of await this.#folders.under(root, "project", signal)) this.readFile(path);
    this.#nextDeepSearch[when] = nextAfter(began);
  }

  #searchBeside(): void {
    const began = performance.now();
    if (began < this.#nextSearchBeside) return;
    const { workspace, cwd, home } = this.#toolbox;
    for (const path of filesBeside(workspace[0] ?? cwd, home, this.#folders)) this.readFile(path);
    this.#nextSearchBeside = nextAfter(began);
  }

  async around(call: PlannedCall, judge: () => Verdict | Promise<Verdict>, signal: AbortSignal): Promise<Verdict> {
    // First, since a question shows the diff of an edit.
    this.#readNamed(call.effects);
    const verdict = await judge();
    if (!verdict.allowed) return verdict;
    await this.findFor(call.effects, "before", signal);
    this.#known.noteWritten(call.input);
    for (const effect of call.effects) {
      // The policy admits the reading of a secret file only if the user has agreed.
      if (effect.kind === "read" && this.#known.hasSecrets(effect.path) && secretTest(this.#toolbox)(effect.path))
        this.#known.reveal(effect.path);
    }
    return verdict;
  }

  async findFor(effects: readonly Effect[], when: When, signal?: AbortSignal): Promise<void> {
    this.#readNamed(effects);
    for (const effect of effects) {
      if (effect.kind === "run") await this.#forCommand(effect.command, effect.cwd ?? this.#toolbox.cwd, when, signal);
      else if (effect.kind === "unknown" && when === "after") await this.searchAll(when, signal);
      else if (when === "before") [this.#mentioned, this.#denied] = [undefined, []];
    }
  }

  #readNamed(effects: readonly Effect[]): void {
    if (performance.now() >= this.#nextSearch) this.#searchNear();
    for (const effect of effects) if ("path" in effect) this.readFile(effect.path);
  }

  async #forCommand(line: string, cwd: string, when: When, signal?: AbortSignal): Promise<void> {
    if (when === "after" && line === this.#settledLine) return;
    const { readLine } = await import("../shell/read-line.ts");
    const analysis = readLine(line, cwd, this.#toolbox.home);
    // Any other program may read what it likes, and may make a secret that the same line shows.
    const isPlain = analysis.steps.every(({ category }) => category === "read") && !analysis.readsUnnamed;
    this.#settledLine = isPlain && !analysis.touches.some(({ kind }) => kind === "write") ? line : undefined;
    if (when === "after" || analysis.readsUnnamed) this.#searchNear();
    if (!isPlain) await this.#searchDeep(when, signal);
    await this.#inReach(analysis, signal);
    if (!isPlain) this.#searchBeside();
    this.#denied = !isPlain && scriptRunsGit(line, analysis) ? await this.#inGit(analysis.folders, signal) : [];
    this.#mentioned = this.#known.mentionedIn(line);
  }

  /** Finds the secrets in all of git's history, and resolves to its denied text. */
  async #inGit(folders: Iterable<string>, signal?: AbortSignal): Promise<DeniedText[]> {
    const history = await this.#gitHistory();
    const denied: DeniedText[] = [];
    for (const root of new Set([...folders].flatMap((folder) => repositoryOf(folder) ?? []))) {
      await history.read(root, undefined, signal);
      const text = await history.deniedText(root, signal);
      if (text) denied.push(text);
    }
    return denied;
  }

  async #gitHistory(): Promise<GitHistory> {
    const { GitHistory } = await import("./git-history.ts");
    this.#history ??= new GitHistory(this.#toolbox, this.#known);
    return this.#history;
  }

  async #inReach(analysis: LineAnalysis, signal?: AbortSignal): Promise<void> {
    const { touches, gitCalls, readsUnnamed } = analysis;
    const swept = new Map<string, "all" | "visible">();
    for (const { kind, path, sweep = "names" } of touches) {
      if (kind !== "list" || sweep !== "names" || readsUnnamed) this.readFile(path);
      if (sweep !== "names" && swept.get(path) !== "all") swept.set(path, sweep);
    }
    const paths = this.#withinEasyReach(analysis);
    if (readsUnnamed) for (const { path } of touches) paths.push(...this.#folders.near(path).files);
    for (const path of paths) this.readFile(path);
    const { home } = this.#toolbox;
    for (const [folder, reach] of swept) {
      // The user has agreed to a sweep from above the home folder, and should not wait for a walk of the whole machine.
      const root = isWithin(folder, home) && sweepsHome(folder, false, this.#toolbox) ? home : folder;
      for (const path of await this.#folders.under(root, reach, signal)) this.readFile(path);
    }
    for (const { words, folders } of gitCalls)
      for (const folder of folders) await (await this.#gitHistory()).read(folder, words, signal);
  }

  /** What a program is likely to read if it is started in another project. */
  #withinEasyReach({ folders, steps, readsUnnamed }: LineAnalysis): string[] {
    if (!readsUnnamed && steps.every(({ category }) => category === "read")) return [];
    return [...folders].flatMap((folder) => {
      if (folder === this.#toolbox.cwd) return [];
      const root = repositoryOf(folder) ?? folder;
      const below = readsUnnamed ? this.#folders.near(folder).files : this.#folders.within(folder);
      return [...below, ...this.#folders.within(root), ...gitConfigOf(root)];
    });
  }
}
