// The tools by which the reviewer gives its verdict, and the hooks that keep it to reading the project.
import { join, relative, resolve } from "node:path";
import { defineTool, type Hooks, type Tool, Type } from "@pi2/agent-core";
import { listed, oneLine } from "@pi2/ai/text";
import { realPath, statOf, textOf } from "../disk.ts";
import type { ChangedFile } from "../guard/changed-files.ts";
import { APPROVE_TOOL, OBJECT_TOOL } from "./prompt.ts";
import type { Objection, Review } from "./reviews.ts";

const MAX_READS = 40;
const MAX_OBJECTIONS = 8;
const MAX_PROBLEM_CHARS = 600;
/** Replies that read nothing and settle nothing. */
const MAX_IDLE_STEPS = 3;

const GIVE_VERDICT = `Only a call counts as your verdict: ${OBJECT_TOOL} for each fault, or ${APPROVE_TOOL}.`;

interface Subject {
  /** A real path. */
  root: string;
  files: readonly ChangedFile[];
  /** Changed source that the diff had no room for. */
  unseen: readonly string[];
  /** The files of holdouts, from the root. */
  hidden: readonly string[];
}

export interface VerdictTools {
  tools: Tool[];
  hooks: Hooks;
  /** `failure` is why the turn ended, unless these hooks ended it. */
  result(failure?: string): Omit<Review, "round">;
}

export function verdictTools({ root, files, unseen, hidden }: Subject): VerdictTools {
  const objections: Objection[] = [];
  const unread = new Set(unseen);
  let [reads, idleSteps] = [0, 0];
  let step = { approved: false, misplaced: false, read: false };
  let [isApproved, isOver, wasMisplaced] = [false, false, false];

  /** From the root. Nothing for a path that the reviewer may not know of. */
  function inProject(path: string): string | undefined {
    const inner = relative(root, realPath(resolve(root, path)));
    return inner.split("/")[0] === ".." || hidden.includes(inner) ? undefined : inner;
  }

  function placeOf(given: string, line: number): string {
    const named = relative(root, resolve(root, given));
    // A small model gives only the file's name.
    const [only, other] = statOf(join(root, named)) ? [] : files.filter(({ path }) => path.endsWith(`/${named}`));
    const changed = files.find(({ path }) => path === named) ?? (other ? undefined : only);
    const path = changed?.path ?? inProject(given);
    if (path === undefined || !(changed || statOf(join(root, path))?.isFile()))
      throw new Error(`The project has no file ${given}. Give its path as the diff does.`);
    const text = changed ? changed.after || changed.before : "";
    const lines = (text || textOf(join(root, path))).replace(/\n$/, "").split("\n").length;
    if (line < 1 || line > lines)
      throw new Error(`${path} has the lines 1 to ${lines}. Object again, with one of them.`);
    return path;
  }

  const object = defineTool({
    name: OBJECT_TOOL,
    description: "Send the work back for one fault. For something that is missing, name the place where it belongs.",
    parameters: Type.Object({
      path: Type.String({ description: "As in the diff" }),
      line: Type.Integer(),
      problem: Type.String({ pattern: "\\S", description: "What is wrong, and an input or case that shows it" }),
    }),
    effects: () => [],
    execute({ path, line, problem }) {
      const objection = { path: placeOf(path, line), line, problem: oneLine(problem, MAX_PROBLEM_CHARS) };
      const isNew = !objections.some((other) => JSON.stringify(other) === JSON.stringify(objection));
      if (isNew && objections.length < MAX_OBJECTIONS) objections.push(objection);
      return "Noted.";
    },
  });

  const approve = defineTool({
    name: APPROVE_TOOL,
    description: "Say that you have found no such fault.",
    parameters: Type.Object({}),
    effects: () => [],
    execute() {
      if (unread.size > 0)
        throw new Error(`First read what the diff had no room for: ${listed([...unread], MAX_READS)}`);
      step.approved = true;
      return "Noted.";
    },
  });

  const hooks: Hooks = {
    name: "reviewer",
    beforeToolCall({ effects }) {
      if (effects.length === 0) return undefined;
      if (effects.some((effect) => effect.kind !== "read" || inProject(effect.path) === undefined))
        return { block: "A reviewer only reads the project's own files." };
      if (++reads > MAX_READS) return { block: `You have read all that you may. ${GIVE_VERDICT}` };
      step.read = true;
    },
    afterToolResult({ call, output }) {
      // Also a call whose input was not valid.
      if (call.name === OBJECT_TOOL && output.isError) step.misplaced = wasMisplaced = true;
      for (const effect of output.isError ? [] : call.effects)
        if (effect.kind === "read" && !effect.tree) unread.delete(inProject(effect.path) ?? "");
    },
    afterStep({ results }) {
      const { approved, misplaced, read } = step;
      step = { approved: false, misplaced: false, read: false };
      // An approval counts only once the reviewer has seen what came of its other calls.
      isApproved = approved && !misplaced && !read;
      const isSettled = isApproved || (objections.length > 0 && !misplaced);
      isOver = isSettled || (!read && ++idleSteps >= MAX_IDLE_STEPS);
      if (isOver) return { stop: { outcome: "stuck", reason: "The review is over." } };
      if (results.length === 0 || approved) return { say: GIVE_VERDICT };
    },
  };

  function whyNone(): string {
    if (wasMisplaced) return "It objected, but named no file and line that exist.";
    if (unread.size > 0) return `The diff is too large for it. It did not read ${listed([...unread], 3)}.`;
    return "It answered, but called no tool to object or approve.";
  }

  return {
    tools: [object, approve],
    hooks,
    result(failure) {
      if (objections.length > 0) return { verdict: "objected", objections };
      if (isApproved) return { verdict: "approved", objections };
      return { verdict: "none", objections, reason: (!isOver && failure) || whyNone() };
    },
  };
}
