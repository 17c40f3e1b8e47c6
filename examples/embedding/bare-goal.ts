// A goal without the sdk: your own agent behind the ports. Usage: node dist/bare-goal.js URL DATA_FOLDER GOAL COMMAND
import { homedir } from "node:os";
import { resolve } from "node:path";
import { Agent } from "@pi2/agent-core";
import { model } from "@pi2/ai";
import { type AgentRequest, type GoalAgent, GoalStore, runGoal } from "@pi2/goal";
import { gitSnapshots } from "@pi2/session";
import { createTools, stripEscapes } from "@pi2/tools";

const [baseUrl, folder = "../goal-data", text = "Make the tests pass.", check = "npm test"] = process.argv.slice(2);
const data = resolve(folder);
const goal = new GoalStore(data, process.cwd()).create({ goal: text, until: [check], maxRounds: 10 });

function openAgent({ root, cwd, env }: AgentRequest): GoalAgent {
  // Each toolbox has a sandbox of its own. Commands get only these variables, and so no keys.
  const newToolbox = () =>
    createTools({
      cwd,
      workspace: [root],
      env: { PATH: process.env.PATH, HOME: homedir(), ...env },
      home: homedir(),
      cacheDir: resolve(data, "cache"),
      mode: "auto",
      sandbox: { enabled: () => true, required: true, hidden: [resolve(data, "goals")] },
    });
  const toolbox = newToolbox();
  const agent = new Agent({ model: model("lmstudio", { baseUrl }), policy: toolbox.policy });
  return {
    turn(prompt, { tools, ...options }) {
      agent.configure({ tools: [...toolbox.tools, ...tools] });
      return agent.run(prompt, options);
    },
    exec: toolbox.exec,
    inFreshSandbox(work) {
      const fresh = newToolbox();
      return work(fresh.exec).finally(fresh.dispose);
    },
    snapshots: gitSnapshots({ folder: resolve(data, "checkpoints"), roots: [root], owner: goal.id, env: process.env }),
    close: toolbox.dispose,
  };
}

const { outcome, report } = await runGoal(goal, {
  openAgent,
  env: process.env,
  onEvent(event) {
    if (event.type === "goal_status" && event.text) console.log(stripEscapes(event.text));
  },
});
console.log(stripEscapes(`${goal.id}: ${outcome}. ${report.reason} Proof: ${report.proof.join(", ") || "none"}`));
process.exitCode = outcome === "done" ? 0 : 1;
