import { expect, test } from "vitest";
import { call } from "#test-support";
import { CALC, goalIn } from "./goal-project.ts";

test.for(["state.json", "guard/guard.json"])(
  "no tool writes the goal's %s, even where the workspace holds the data home",
  async (record, context) => {
    const prepare = 'mkdir -p data ~/.local/share; ln -s "$PWD/data" ~/.local/share/pi2; echo data > .gitignore';
    const overwrite = (sh) => call("write_file", { path: sh(`ls data/goals/*/*/${record}`), content: "{}" });
    const { report } = await goalIn(context, { ...CALC, prepare }, [overwrite], { max_turns: 1 });
    expect(report.refused).toMatchObject([{ reason: expect.stringContaining("the goal's own records") }]);
  },
);
