// A whole session in the current folder, which asks before each change. Usage: node dist/approvals.js PROMPT
import { createInterface } from "node:readline";
import { createSession, type Prompter, stripEscapes } from "@pi2/sdk";

const keyboard = createInterface({ input: process.stdin });
const answers = keyboard[Symbol.asyncIterator]();

const prompter: Prompter = {
  async permission({ prompt }) {
    console.log(`${stripEscapes(prompt)} [y, or why not]`);
    const answer: string = (await answers.next()).value?.trim() ?? "";
    if (answer.toLowerCase() === "y") return { decision: "yes" };
    return answer ? { decision: "no-reason", reason: answer } : { decision: "no" };
  },
};

// The model and its key are those that the pi2 command would use.
const session = await createSession({ mode: "strict", prompter });
try {
  for await (const event of session.prompt(process.argv[2] ?? "Add a .gitignore that suits this project.")) {
    if (event.type !== "turn_complete") continue;
    console.log(stripEscapes(event.reason ?? event.text));
    process.exitCode = event.outcome === "done" ? 0 : 1;
  }
} finally {
  keyboard.close();
  await session.close();
}
