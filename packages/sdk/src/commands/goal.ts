import { GOAL, RESUME } from "../config/goal-options.ts";
import { command, exclusive } from "./definition.ts";

export const GOAL_COMMANDS = {
  goal: exclusive(
    command("Work until the checks pass", GOAL, async (runtime, input) =>
      (await import("../goal/start.ts")).startGoal(runtime, input),
    ),
  ),

  resume_goal: exclusive(
    command("Go on with a goal, by default this project's latest", RESUME, async (runtime, input) =>
      (await import("../goal/start.ts")).resumeGoal(runtime, input),
    ),
  ),
};
