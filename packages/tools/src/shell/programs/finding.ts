import { names } from "../options.ts";
import type { Arg } from "../words.ts";

export type CommandCategory =
  /** Known to change nothing. */
  | "read"
  /** Changes the local repository, and loses nothing. */
  | "git"
  /** Any other program. */
  | "run"
  /** Fetches a project's dependencies. */
  | "install"
  | "network"
  | "destructive"
  /** Ends processes that it picks by name. */
  | "kill"
  /** Has git run another program, now or later. */
  | "hook"
  /** Changes the machine, or acts as another user. */
  | "system"
  | "unparsable"
  /** Of a whole line: it stands for more paths than are looked at. */
  | "vast";

/** What one program would do with its arguments. */
export interface Finding {
  category: CommandCategory;
  /** Files whose content it may show. Left out, that is any argument that names one. */
  reads?: Arg[];
  /** Files that it only looks at from outside. */
  lists?: Arg[];
  writes?: Arg[];
  /** Folders that go or move, with all that is in them. */
  removes?: Arg[];
  /** The folders that it changes into, in turn, before it does anything. */
  enters?: Arg[];
  /** The commands that it starts. */
  runs?: Arg[][];
  /** Shell code that it runs. */
  script?: Arg;
  /** The variables that it sets for what it starts. */
  sets?: Arg[];
  hosts?: string[];
  /** Whether it does nothing but talk to `hosts`. */
  onlyHosts?: boolean;
  /** Its words without those that could hide it from a deny rule. */
  plainly?: Arg[];
}

export interface LineContext {
  /** The whole command line. */
  line: string;
  /** A here-document or here-string on stdin. */
  input?: Arg;
  exists(path: string): boolean;
}

export type Classifier = (args: Arg[], around: LineContext) => Finding;

/** Rows whose keys are lists of names, as a table with one name a row. */
export function byName<Value>(rows: Record<string, Value>): Map<string, Value> {
  return new Map(Object.entries(rows).flatMap(([list, value]) => names(list).map((name) => [name, value] as const)));
}

export const always = (category: CommandCategory) => (): Finding => ({ category });
