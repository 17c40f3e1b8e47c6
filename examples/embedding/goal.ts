// Works in the current folder until a command passes. Usage: node dist/goal.js GOAL COMMAND
import { createSession, stripEscapes } from "@pi2/sdk";

const [goal = "Make the tests pass.", check = "npm test"] = process.argv.slice(2);

// Nobody is there to approve, so the model's commands run in the sandbox.
const session = await createSession({ unattended: true });
session.on((event) => {
  if (event.type === "goal_status" && event.text) console.log(stripEscapes(event.text));
});
try {
  const { outcome, turn } = await session.execute({ type: "goal", goal, until: [check], max_turns: 10 });
  console.log(`${outcome} after round ${turn}`);
  process.exitCode = outcome === "done" ? 0 : 1;
} finally {
  await session.close();
}
