import { expect, test } from "vitest";
import { call } from "#test-support";
import { editor } from "./editor.ts";
import { setUp } from "./harness.ts";

const ask = call("ask_user", { question: "Which database?", options: ["SQLite", "Postgres"] });
const answers = ({ server }) =>
  server.requests.at(-1).body.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));

test("the checklist is the editor's plan, also when the session is loaded again", async () => {
  const rig = await setUp([call("update_plan", { steps: [{ step: "Read", status: "in_progress" }] }), "Done."]);
  const zed = await editor(rig);
  const { prompt, sessionId } = await zed.open();
  await prompt("go");
  await zed.hangUp();
  const again = await editor(rig);
  await again.open({ sessionId }, "session/load");
  for (const { of } of [zed, again])
    expect(of("plan")).toMatchObject([{ entries: [{ content: "Read", status: "in_progress" }] }]);
});

test("the model's question has its choices, and other words where the editor has forms", async () => {
  const rig = await setUp([ask, "Done.", ask, "Done."]);
  const plain = await editor(rig, { choose: () => "1" });
  await (await plain.open()).prompt("go");
  expect(plain.asked[0].options.map(({ name }) => name)).toEqual(["SQLite", "Postgres", "None of these"]);
  expect(answers(rig)).toEqual(["Postgres"]);

  const withForms = await editor(rig, {
    clientCapabilities: { elicitation: { form: {} } },
    choose: ({ options }) => options.find(({ name }) => name === "Something else").optionId,
    fillIn: () => ({ action: "accept", content: { answer: "DuckDB" } }),
  });
  await (await withForms.open()).prompt("go");
  expect(answers(rig)).toEqual(["DuckDB"]);
});
