import { expect, test } from "vitest";
import { bash, round } from "./goal-project.ts";
import { repository } from "./review-harness.ts";

const TEXT = "Also write extra.txt.";
const steer = ({ session }) => session.execute({ type: "steer", text: TEXT });
const heard = ({ server }) => server.requests.map(({ body }) => JSON.stringify(body.messages).includes(TEXT));

test.for([undefined, "work"])(
  "a message in mid-turn reaches the next step, the commit and the account (branch: %s)",
  async (branch, context) => {
    const rig = await repository(context, [async (rig) => (await steer(rig)) && bash("touch made"), "Done."]);
    const run = await rig.goal({ branch });
    expect([run.report.rounds, ...heard(rig)]).toEqual([1, false, true]);
    expect((await rig.show(run)).messages).toEqual([TEXT]);
    if (branch) expect(rig.sh("git log -1 --format=%b work")).toContain(`Added later: ${TEXT}`);
  },
);

/** Sends the message while the checks of round 1 run. */
const duringChecks = (rig) => {
  let turns = 0;
  return ({ type, agent_id }) => {
    if (type === "turn_complete" && !agent_id && turns++ === 0) setImmediate(() => steer(rig));
  };
};

test.for([undefined, "work"])(
  "a message that comes while the checks pass gets another round (branch: %s)",
  async (branch, context) => {
    const rig = await repository(context, [...round("touch made"), ...round("touch extra.txt")]);
    const { report } = await rig.goal({ branch }, { onEvent: duringChecks(rig) });
    expect(report).toMatchObject({ outcome: "done", rounds: 2, changed: [{ path: "extra.txt" }, { path: "made" }] });
    expect(heard(rig)).toEqual([false, false, true, true]);
  },
);

test("with no round left, the user hears that the message was not read", async (context) => {
  const rig = await repository(context, round("touch made"));
  const send = duringChecks(rig);
  const run = await rig.goal(
    { branch: "work", max_turns: 1 },
    { onEvent: (event) => rig.events.push(event) && send(event) },
  );
  expect(rig.notices()).toContain(`The goal ended before the model could read: ${TEXT}`);
  expect((await rig.show(run)).warnings).toContain(rig.notices().at(-1));
});

test.for([undefined, "work"])(
  "in a parallel goal the workers read it at once, and the lead after them (branch: %s)",
  async (branch, context) => {
    const script = [async (rig) => (await steer(rig)) && bash("touch made"), "Done.", ...round("touch extra.txt")];
    const rig = await repository(context, script, { "app/PLAN.md": "- [ ] {a} Make it (files: made)\n" });
    const { report } = await rig.goal({ branch, parallel: true });
    expect([report.outcome, ...heard(rig)]).toEqual(["done", false, true, true, true]);
    expect(rig.sh(`git ls-tree --name-only ${branch ?? "main"}; ls`)).toContain("extra.txt");
  },
);

test("a worker that is about to finish reads it too, and so does one that starts later, once", async (context) => {
  const script = [bash("touch half"), async (rig) => (await steer(rig)) && "Done.", "Noted.", ...round("touch made")];
  const plan = "- [ ] {a} Begin (files: half)\n- [ ] {b} Make it (needs: a) (files: made)\n";
  const rig = await repository(context, script, { "app/PLAN.md": plan });
  await rig.goal({ parallel: true });
  const times = rig.server.requests.map(({ body }) => JSON.stringify(body.messages).split(TEXT).length - 1);
  expect(times.slice(0, script.length)).toEqual([0, 0, 1, 1, 1]);
});

test("a resume on a branch, whose conversation starts afresh, still has the message", async (context) => {
  const rig = await repository(context, [
    async (rig) => (await steer(rig)) && bash("touch half"),
    "Later.",
    ...round("touch made"),
  ]);
  await rig.resume(await rig.goal({ branch: "work", max_turns: 1 }), { max_turns: 2 });
  expect(JSON.stringify(rig.sent().messages)).toContain(`The user has added: ${TEXT}`);
});
