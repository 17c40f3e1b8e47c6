// Tasks in Harbor's layout. Their Dockerfile is not run, so they use this machine's programs.
import { existsSync, readdirSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import { copyExactly } from "../../bench/replay/restore.ts";
import { messageOf, UsageError } from "../../packages/ai/src/text/index.ts";
import { digestOfFolder, type Task, textOf } from "./task.ts";

const isTask = (folder: string) =>
  ["instruction.md", "task.toml", "tests/test.sh"].some((name) => existsSync(join(folder, name)));

/** `folder` is a task, or holds some. */
export function folderTasks(folder: string): Task[] {
  const folders = isTask(folder) ? [folder] : readdirSync(folder).map((name) => join(folder, name));
  return folders.filter(isTask).map(taskIn);
}

function taskIn(folder: string): Task {
  const missing = ["instruction.md", "tests/test.sh"].find((name) => !existsSync(join(folder, name)));
  if (missing) throw new UsageError(`The task ${folder} needs a file ${missing}.`);
  const instruction = textOf(join(folder, "instruction.md")).trim();
  if (!instruction) throw new UsageError(`${join(folder, "instruction.md")} is empty. Say there what to do.`);
  const [start, solution] = [join(folder, "environment/app"), join(folder, "solution")];
  return {
    name: basename(folder),
    instruction,
    ...commandsIn(join(folder, "task.toml")),
    populate: async (work) => void (await (existsSync(start) ? copyExactly(`${start}/.`, work) : mkdir(work))),
    home: basename(folder),
    judge: {
      testsFolder: join(folder, "tests"),
      solutionFolder: existsSync(join(solution, "solve.sh")) ? solution : undefined,
    },
    digest: digestOfFolder(folder),
  };
}

function commandsIn(file: string): Pick<Task, "check" | "setup"> {
  if (!existsSync(file)) return {};
  try {
    const metadata: Record<string, unknown> = Object(parse(textOf(file)).metadata);
    const command = (key: string) => {
      const value = Object.entries(metadata).find(([name]) => name.toLowerCase() === key)?.[1];
      if (value === undefined || (typeof value === "string" && value.trim())) return value;
      throw new Error(`metadata.${key} must be a command in quotes.`);
    };
    return { check: command("check"), setup: command("setup") };
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
}
