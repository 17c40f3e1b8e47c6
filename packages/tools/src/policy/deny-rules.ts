import { basename, dirname } from "node:path";
import { ENV_TEMPLATE } from "@pi2/agent-core/internal";
import { isWithin, realPath } from "../paths.ts";
import { escapePath, literalStart, pathSource, textSource, unescaped, whole } from "../text/wildcards.ts";
import { ANYWHERE, anchored, parseRule, type Rule } from "./rule.ts";

export interface ClosedFolders {
  folders: string[];
  open: string[];
}

interface DenyOptions {
  workspace: string[];
  cwd?: string;
  home: string;
  deny?: string[];
  closed?: ClosedFolders;
}

interface PathRule extends Rule {
  matcher: RegExp;
  /** The path that it denies with all that is under it, if it has no other wildcard. */
  tree?: string;
}

/** Deny rules are read widely: a folder stands for its content, a command for any further arguments. */
export class DenyRules {
  readonly #rules: Rule[];
  readonly #paths: PathRule[];

  /** Innermost first, since the nearest folder above a path decides. */
  readonly #folders: { path: string; isClosed: boolean }[];

  constructor({ deny = [], workspace, cwd, home, closed }: DenyOptions) {
    const marked = (paths: string[], isClosed: boolean) =>
      [...new Set([...paths, ...paths.map(realPath)])].map((path) => ({ path, isClosed }));
    const folders = closed ? [...marked([...workspace, ...closed.open], false), ...marked(closed.folders, true)] : [];
    this.#folders = folders.sort((a, b) => b.path.length - a.path.length);
    // Another agent writes "any arguments" as `:*`, and a deny rule must never silently miss.
    const widened = deny.flatMap((rule) => [rule, rule.replace(/^(\s*bash\(.*):\*\)\s*$/i, "$1)")]);
    this.#rules = [...new Set(widened)].map((rule) => parseRule(rule, "deny"));
    const roots = cwd ? [...workspace, cwd] : workspace;
    this.#paths = this.#rules.flatMap((rule) => {
      if (rule.kind !== "read" && rule.kind !== "write") return [];
      const patterns = roots.flatMap((root) => withLinksFollowed(anchored(rule.pattern, root, home)));
      return [...new Set(patterns)].map((pattern) => {
        const base = pattern.replace(/\/\*\*$/, "");
        const tree = literalStart(base) === base ? unescaped(base) : undefined;
        // In any case, since macOS takes `Secrets` for `secrets`.
        return { ...rule, tree, matcher: whole(`${pathSource(base)}(?:/.*)?`, "i") };
      });
    });
  }

  get isEmpty(): boolean {
    return this.#rules.length + this.#folders.length === 0;
  }

  /** Whether it keeps any path from being read. */
  get hidesAny(): boolean {
    return this.#paths.some(({ kind }) => kind === "read");
  }

  /** The first rule about paths, if there is one. */
  get firstPathRule(): string | undefined {
    return this.#paths[0]?.text;
  }

  /** Changes when the paths that it denies do. */
  get pathRules(): string {
    return this.#paths.map(({ text }) => text).join();
  }

  /** Whole files and folders that a rule names outright. */
  get trees(): string[] {
    return this.#paths.flatMap(({ tree }) => tree ?? []);
  }

  /** The rule that denies it. What may not be read may not be written either, since a failed edit quotes the file. */
  path(kind: "read" | "write", path: string, withContent = false): string | undefined {
    // In any case, as for rules.
    const nearest = this.#folders.find((folder) =>
      folder.isClosed ? isWithin(folder.path.toLowerCase(), path.toLowerCase()) : isWithin(folder.path, path),
    );
    if (nearest?.isClosed) return `read(${nearest.path}/**)`;
    return this.#paths.find(
      ({ kind: denied, matcher, tree }) =>
        (denied === "read" || kind === "write") &&
        (matcher.test(path) || (withContent && tree && isWithin(path, tree))),
    )?.text;
  }

  /** As in the sandbox, `read(.env.*)` is not meant for a `.env.example`. A rule for that file or its folder is. */
  isTemplate(path: string): boolean {
    return ENV_TEMPLATE.test(basename(path)) && !this.trees.includes(path) && !this.path("read", dirname(path));
  }

  /** A test for the paths that a search or a listing finds under `folder`, relative to it. */
  hides(folder: string, real?: string): (path: string) => boolean {
    if (this.#paths.length + this.#folders.length === 0) return () => false;
    const bases = [...new Set([folder, real ?? realPath(folder)])].map((base) => base.replace(/\/$/, ""));
    return (path) => bases.some((base) => this.path("read", `${base}/${path}`) !== undefined);
  }

  /** The rule, such as `bash(.../pytest)`, that denies a command which is given by its program's bare name. */
  installed(command: string): string | undefined {
    return this.text("bash", ANYWHERE + command);
  }

  text(kind: "bash" | "type" | "network" | "tool", text: string): string | undefined {
    const more = kind === "bash" || kind === "type" ? "(?: .*)?" : "";
    const matches = (pattern: string) => whole(textSource(pattern) + more, kind === "network" ? "i" : "").test(text);
    return this.#rules.find((rule) => rule.kind === kind && matches(rule.pattern))?.text;
  }
}

/** The pattern, and the same for where the links in its literal folders lead. */
export function withLinksFollowed(pattern: string): [named: string, real: string] {
  const start = literalStart(pattern);
  const base = start === pattern ? start : start.slice(0, start.lastIndexOf("/"));
  return [pattern, (base && escapePath(realPath(unescaped(base))) + pattern.slice(base.length)) || pattern];
}
