// A tool call as a person would say it. A tool that is not listed here goes by its view, or else by its own name.
import { oneLine } from "@pi2/ai/text";
import type { PermissionQuestion } from "@pi2/sdk";
import { counted } from "./figures.ts";
import { callSubject, type EventOf } from "./tool-calls.ts";

type Input = Record<string, unknown>;
export type NamedCall = Pick<EventOf<"tool_start">, "name" | "view"> & { input: Input };

export interface CallTitle {
  /** Such as `Read`. It has no tense, so it fits a call that waits, runs, has ended or was refused. */
  action: string;
  /** Such as `src/app.ts:10-20`, or a whole command. It may be empty, and may have several lines. */
  subject: string;
  /** For a status line, such as `Reading app.ts`. */
  doing: string;
  /** Set for a call that only looks at files. `summariseReads` puts a run of those in a line. */
  looks?: "file" | "search";
  /** The file that it reads or writes. */
  path?: string;
}

type Wording = (input: Input, path: string) => CallTitle;

const textOf = (value: unknown) => (typeof value === "string" ? value : "");
const nameOf = (path: string) => path.split("/").findLast(Boolean) ?? path;
const within = (path: string) => (path && path !== "." ? ` in ${path}` : "");

function lineRange(first: unknown, count: unknown): string {
  const from = typeof first === "number" && first > 1 ? first : 1;
  if (typeof count === "number" && count > 0) return `:${from}-${from + count - 1}`;
  return from > 1 ? `:${from}-` : "";
}

const plain =
  (action: string, doing: string): Wording =>
  (input) => ({ action, subject: callSubject(input), doing });

const read: Wording = ({ offset, limit }, path) => ({
  action: "Read",
  subject: path + lineRange(offset, limit),
  doing: `Reading ${nameOf(path)}`,
  looks: "file",
  path,
});
const write: Wording = (_, path) => ({ action: "Write", subject: path, doing: `Writing ${nameOf(path)}`, path });
const edit: Wording = (_, path) => ({ action: "Edit", subject: path, doing: `Editing ${nameOf(path)}`, path });
const run = (command: string): CallTitle => ({ action: "Run", subject: command, doing: "Running a command" });
const search = (action: string, subject: string): CallTitle => ({
  action,
  subject,
  doing: "Searching",
  looks: "search",
});

const JOB_ACTIONS = new Map([
  ["wait", ["Wait for", "Waiting for"]],
  ["write", ["Type into", "Typing into"]],
  ["stop", ["Stop", "Stopping"]],
]);

const WORDINGS = new Map<string, Wording>(
  Object.entries({
    read_file: read,
    write_file: write,
    edit_file: edit,
    str_replace_editor: (input, path) =>
      (input.command === "view" ? read : input.command === "create" ? write : edit)(input, path),
    glob: ({ pattern }, path) => search("Find", textOf(pattern) + within(path)),
    grep: ({ pattern, glob }, path) =>
      search("Search for", textOf(pattern) + within([path, textOf(glob)].filter(Boolean).join(", "))),
    bash: ({ command }) => run(textOf(command)),
    shell: ({ command }) => run(textOf(command)),
    git: (input) => run(`git ${callSubject(input).replace(/^git /, "")}`),
    job({ id = "", action, input }) {
      const [verb, doing] = JOB_ACTIONS.get(textOf(action)) ?? ["Read", "Reading"];
      return { action: `${verb} job ${id}`, subject: textOf(input).trim(), doing: `${doing} job ${id}` };
    },
    web_fetch: ({ url }) => ({ action: "Fetch", subject: textOf(url), doing: "Fetching a page" }),
    spawn_agent: ({ task }) => ({ action: "Ask a sub-agent", subject: textOf(task), doing: "Asking a sub-agent" }),
    ask_user: ({ question }) => ({ action: "Ask you", subject: textOf(question), doing: "Asking you" }),
    update_plan: () => ({ action: "Update the checklist", subject: "", doing: "Planning" }),
    recall: plain("Recall", "Recalling"),
    mcp_search: plain("Find tools for", "Finding tools"),
    report_blocked: plain("Report a blocker", "Working"),
  } satisfies Record<string, Wording>),
);

/** `input` may still be arriving. A path inside `cwd` is written from there. */
export function callTitle({ name, input, view }: NamedCall, cwd?: string): CallTitle {
  const given = textOf(input.path);
  const path = cwd && `${given}/`.startsWith(`${cwd}/`) ? given.slice(cwd.length + 1) || "." : given;
  const known = WORDINGS.get(name)?.(input, path);
  const shown = name.replace(/^mcp__(.+?)__/, "$1: ");
  const doing = known?.doing ?? `Running ${shown}`;
  if (view?.title) return { action: view.title, subject: "", doing };
  return known ?? { action: shown, subject: callSubject(input), doing };
}

/** Such as `Allow editing app.ts?`. */
export function approvalTitle({ tool: name, input }: Pick<PermissionQuestion, "tool" | "input">): string {
  const { action, doing } = callTitle({ name, input });
  return `Allow ${oneLine(WORDINGS.has(name) ? doing.charAt(0).toLowerCase() + doing.slice(1) : action)}?`;
}

/** A run of calls that only look, such as `Read 3 files, 2 searches`, with the names of the files or the patterns. */
export function summariseReads(calls: readonly CallTitle[]): Pick<CallTitle, "action" | "subject"> {
  const files = [...new Set(calls.flatMap(({ looks, path }) => (looks === "file" ? (path ?? "") : [])))];
  const searches = calls.flatMap(({ looks, subject }) => (looks === "search" ? subject : []));
  const searched = `${searches.length} ${searches.length === 1 ? "search" : "searches"}`;
  if (files.length === 0) return { action: searched, subject: searches.join(", ") };
  const names = files.map(nameOf);
  return {
    action: `Read ${counted(files.length, "file")}${searches.length > 0 ? `, ${searched}` : ""}`,
    // Two files of one name are told apart by their paths.
    subject: names
      .map((name, index) => (names.indexOf(name) === names.lastIndexOf(name) ? name : files[index]))
      .join(", "),
  };
}
