// A small model often writes a call into its prose or a code fence, and takes it for made. It may also be an example,
// so it is not run.
import type { Hooks } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { remindersAreOn } from "./check-reminder.ts";
import type { Runtime } from "./runtime.ts";

const WRITTEN_CALL = /["']name["']: ?["']([\w.-]{1,64})["'],\s{0,20}["']arguments["']:/g;

/** Tells the model so, once a turn. */
export function callReminder(runtime: Runtime): Hooks {
  let reminded = false;
  return {
    name: "call reminder",
    beforeTurn() {
      reminded = false;
    },
    async afterStep({ reply, results }, context) {
      if (reminded || results.length > 0) return undefined;
      const names = [...textOf(reply).matchAll(WRITTEN_CALL)].map(([, name]) => name);
      const tool = context.setup.tools?.find(({ name }) => names.includes(name));
      if (!tool || !(await remindersAreOn(runtime, context))) return undefined;
      reminded = true;
      // The loop reads this form on every wire.
      const form = `<tool_call>\n{"name": "${tool.name}", "arguments": {...}}\n</tool_call>`;
      return {
        say: `[You wrote ${tool.name} as text, so nothing has run. Unless that was only an example, make the call now, with no code fence:\n${form}]`,
      };
    },
  };
}
