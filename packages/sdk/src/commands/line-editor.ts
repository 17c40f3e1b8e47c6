import { Type } from "@pi2/agent-core";
import { Name } from "../config/validate.ts";
import { command, exclusive, ok } from "./definition.ts";

const MAX_FILES = 100_000;

/** The commands behind a line editor. */
export const LINE_EDITOR_COMMANDS = {
  shell: exclusive(
    command(
      "Run a command as the user, and share its output with the model",
      { command: Name },
      async (runtime, input) => ok("shell", await (await import("./shell.ts")).runShell(runtime, input.command)),
    ),
  ),

  files: command("List the files under the working folder", {}, async ({ toolbox }) =>
    ok("files", { files: await toolbox.files(MAX_FILES) }),
  ),

  inputs: command("List what was typed in this project", {}, async ({ setup }) =>
    ok("inputs", { inputs: (await import("../session/input-history.ts")).readInputs(setup) }),
  ),

  add_input: command(
    "Remember what was typed, unless nothing is kept on disk",
    { text: Type.String() },
    async (runtime, { text }) => {
      if (!runtime.options.noSession) (await import("../session/input-history.ts")).addInput(runtime.setup, text);
      return ok("add_input");
    },
  ),
};
