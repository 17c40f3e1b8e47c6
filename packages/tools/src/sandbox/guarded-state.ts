// A sandbox's mounts hold the files that were there at its start, so a later change can take a new sandbox.
import { lstatSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { shortPath } from "../paths.ts";
import { type Layout, unsavedPaths } from "./layout.ts";

function identityOf(path: string): string {
  const stats = orNothing(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.birthtimeMs}` : "";
}

/** What a layout guards, as it was when its sandbox started. */
export class GuardedState {
  readonly #toolbox: ToolboxContext;
  readonly #layout: Layout;
  readonly #identities: Map<string, string>;
  readonly #sockets: string[];
  readonly #unsaved: string;
  readonly #rules: string;

  constructor(toolbox: ToolboxContext, layout: Layout) {
    this.#toolbox = toolbox;
    this.#layout = layout;
    this.#identities = new Map([...layout.watched, ...layout.watchedWhileIdle].map((path) => [path, identityOf(path)]));
    this.#sockets = layout.sockets().map(identityOf);
    this.#unsaved = String(unsavedPaths(toolbox));
    this.#rules = String(toolbox.denied.pathRules);
  }

  /** Whether something has changed that is worth a new sandbox only once no job runs. */
  get hasMinorChange(): boolean {
    return this.#layout.watchedWhileIdle.some(this.#isReplaced);
  }

  /** A change that the sandbox no longer protects against, worded to follow "because". */
  get change(): string | undefined {
    const [toolbox, layout] = [this.#toolbox, this.#layout];
    const replaced = layout.watched.find(this.#isReplaced);
    if (replaced) return `${shortPath(toolbox, replaced)}, which it guards, had changed`;
    if (String(toolbox.denied.pathRules) !== this.#rules) return "the deny rules had changed";
    if (String(unsavedPaths(toolbox)) !== this.#unsaved) return "the files that undo has no copy of had changed";
    // With the machine's network, its own sockets are listed too.
    const sockets = layout.limits.network ? [] : layout.sockets();
    const socket = sockets.find((path) => !this.#sockets.includes(identityOf(path)));
    return socket && `it had to hide a new Unix socket, ${shortPath(toolbox, socket)}`;
  }

  readonly #isReplaced = (path: string) => identityOf(path) !== this.#identities.get(path);
}
