// What the composer offers after `/` and `@`.
import fuzzysort from "fuzzysort";

export interface CommandHint {
  name: string;
  help: string;
  /** How its argument is written. */
  argument?: string;
}

export interface Suggestion {
  label: string;
  detail?: string;
  /** Replaces the draft from `start` to the caret. */
  text: string;
}

export interface Suggestions {
  kind: "command" | "file";
  start: number;
  typed: string;
}

const SHOWN = 30;
const MENTION = /(?<=^|\s)@(?:"([^"\n]+)"|(\S+))/g;

/** What is being typed, if the text before the caret ends in a command's name or a mention. */
export function completing(before: string): Suggestions | undefined {
  if (/^\/\S*$/.test(before)) return { kind: "command", start: 0, typed: before.slice(1).toLowerCase() };
  const [mention, quoted, bare = ""] = /(?<=^|\s)@(?:"([^"\n]*)|(\S*))$/.exec(before.slice(-500)) ?? [];
  return mention ? { kind: "file", start: before.length - mention.length, typed: quoted ?? bare } : undefined;
}

export const commandsLike = (typed: string, commands: readonly CommandHint[]): Suggestion[] =>
  commands
    .filter(({ name }) => name.startsWith(typed))
    .sort((a, b) => Number(b.name === typed) - Number(a.name === typed))
    .map(({ name, help, argument }) => ({
      label: `/${name}${argument ? ` [${argument}]` : ""}`,
      detail: help,
      text: `/${name} `,
    }));

export function filesLike(typed: string, files: readonly string[]): Suggestion[] {
  const paths = typed
    ? fuzzysort.go(typed, files, { limit: SHOWN, threshold: 0 }).map(({ target }) => target)
    : files.slice(0, SHOWN);
  const isNamed = (path: string) => path.toLowerCase().startsWith(typed.toLowerCase(), path.lastIndexOf("/") + 1);
  paths.sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)));
  return paths.map((path) => ({ label: path, text: /\s/.test(path) ? `@"${path}" ` : `@${path} ` }));
}

/** The files that a text names with `@`, each with any range of lines. A mention of no file, such as `@types/node`, is only text. */
export function mentioned(text: string, files: readonly string[]): string[] {
  const isFile = (path: string) => files.includes(path) || files.includes(path.replace(/:\d+(-\d+)?$/, ""));
  const paths = [...text.matchAll(MENTION)].map(([, quoted, bare = ""]) =>
    [quoted ?? bare, bare.replace(/[.,;:!?)]+$/, "")].map((path) => path.replace(/^\.\//, "")).find(isFile),
  );
  return [...new Set(paths.flatMap((path) => path ?? []))];
}
