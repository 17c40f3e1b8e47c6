// A small model often answers a request about a file with code that it has made up, and calls no tool.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { orNothing } from "@pi2/ai/internal";
import { isWithin } from "@pi2/tools/internal";
import { isInGoal, remindersAreOn } from "./check-reminder.ts";
import type { Runtime } from "./runtime.ts";

const FILE_NAME = /(?<![\w./-])[\w./-]*\w\.[a-z]\w*/gi;
/** A longer request brings its own material. */
const MAX_REQUEST_CHARS = 4000;

/** Sends the model to the file, if that happens before any call of the conversation. */
export function readReminder(runtime: Runtime): Hooks {
  const { setup, toolbox } = runtime;
  const { cwd, workspace } = setup.places;
  let request = "";

  function isReadable(name: string): boolean {
    const path = resolve(cwd, name);
    const isOurs = workspace.some((root) => isWithin(root, path)) && !toolbox.isDenied(path);
    return isOurs && orNothing(() => statSync(path).isFile()) === true;
  }

  return {
    name: "read reminder",
    beforeTurn(message) {
      request = textOf(message);
    },
    async afterStep({ reply, results }, context) {
      const asked = request;
      request = "";
      if (results.length > 0 || !textOf(reply).includes("```")) return undefined;
      if (asked.length > MAX_REQUEST_CHARS || /```|<attached path=/.test(asked)) return undefined;
      const file = asked.match(FILE_NAME)?.find(isReadable);
      const hasTool = context.setup.tools?.some(({ name }) => name === "read_file");
      const hasCalled = context.conversation.messages.some(({ role }) => role === "tool");
      if (!file || !hasTool || hasCalled || isInGoal(runtime) || !(await remindersAreOn(runtime, context)))
        return undefined;
      return {
        say: `[You have not read ${file}, so you do not know what it holds, and code in a reply changes no file. Call read_file on ${file} now.]`,
      };
    },
  };
}
