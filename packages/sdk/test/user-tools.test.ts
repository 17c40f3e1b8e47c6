import { expect, test } from "vitest";
import { call } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const FOR_PEOPLE = ["ask_user", "update_plan", "web_fetch"];
const PERSON = { permission: async () => ({ decision: "no" }), select: async () => undefined };
const namesIn = ({ tools }) => tools.map((tool) => tool.name ?? tool.function.name);
const forPeople = (holder) => namesIn(holder).filter((name) => FOR_PEOPLE.includes(name));
const resultsIn = ({ messages }) => messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
const ask = call("ask_user", { question: "Which database?", options: ["SQLite", "Postgres", "SQLite"] });

test.for([
  [{}, []],
  [{ prompter: PERSON }, ["web_fetch"]],
  [{ interactive: true, prompter: PERSON }, FOR_PEOPLE],
  [{ askByEvents: true }, FOR_PEOPLE],
  [{ prompter: PERSON, interactive: false }, []],
  [{ interactive: true, prompter: PERSON, unattended: true, mode: "yolo" }, []],
  [{ interactive: true, prompter: PERSON, tools: ["grep", "ask_user"] }, ["ask_user"]],
  [{ tools: ["grep", "ask_user"], deny: ["update_plan"] }, []],
])("with %j the model is offered %j", async ([options, offered]) => {
  expect(forPeople((await (await setUp([], LAB)).open(options)).state)).toEqual(offered);
});

test("a list in the config leaves them out, and a sub-agent cannot ask or plan", async () => {
  const listed = await setUp([], { [CONFIG]: `${LAB[CONFIG]}tools: [grep]` });
  expect(namesIn((await listed.open({ interactive: true, prompter: PERSON })).state)).toEqual(["grep"]);
  const t = await setUp([call("spawn_agent", { task: "Look" }), "Report.", "Done."], LAB);
  await (await t.open({ interactive: true, prompter: PERSON })).say();
  expect(t.server.requests.map(({ body }) => forPeople(body))).toEqual([FOR_PEOPLE, ["web_fetch"], FOR_PEOPLE]);
});

test("a prompter is offered the choices, and then takes other words", async () => {
  const t = await setUp([ask, ask, ask, call("ask_user", { question: "Name?\u001b[2J" }), "Done."], LAB);
  const [asked, picks] = [[], ["Postgres", "Something else", undefined]];
  const prompter = {
    select: async (question, options) => asked.push([question, options]) && picks.shift(),
    input: async (question) => asked.push([question]) && "DuckDB",
  };
  await (await t.open({ interactive: true, prompter, mode: "read-only" })).say();
  const choices = ["Which database?", ["SQLite", "Postgres", "Something else"]];
  expect(asked).toEqual([choices, choices, ["Which database?"], choices, ["Name?"]]);
  expect(resultsIn(t.sent())).toEqual(["Postgres", "DuckDB", expect.stringContaining("No answer"), "DuckDB"]);
});

test("by events it is one question that takes any text, and an abort withdraws it", async () => {
  const t = await setUp([ask, ask], LAB);
  const session = await t.open({ askByEvents: true });
  session.on(({ type, question_id }) => {
    if (type === "question")
      return session.execute(question_id === "1" ? { type: "answer", choice: "Neither" } : { type: "abort" });
  });
  expect(await session.say()).toMatchObject({ outcome: "aborted" });
  expect(resultsIn(t.sent())).toEqual(["Neither"]);
  const question = { type: "question", prompt: "Which database?", options: ["SQLite", "Postgres"], free_text: true };
  expect(t.events.filter(({ type }) => type.startsWith("question"))).toEqual([
    { ...question, question_id: "1" },
    { ...question, question_id: "2" },
    { type: "question_withdrawn", question_id: "2" },
  ]);
});

test("the checklist is an event of plain text, live and after a resume", async () => {
  const steps = [
    { step: "Read\n\u001b[31mit", status: "completed" },
    { step: "Fix it", status: "In Progress" },
  ];
  const t = await setUp([call("update_plan", { steps }), call("update_plan", { steps: ["a"] }), "Done."], LAB);
  const first = await t.open({ interactive: true, prompter: PERSON });
  await first.say();
  await first.close();
  const shown = [
    { step: "Read it", status: "completed" },
    { step: "Fix it", status: "in_progress" },
  ];
  const { events } = await (await t.open({ resume: first.file })).execute({ type: "transcript" });
  for (const heard of [t.events, events])
    expect(heard.filter(({ type }) => type === "checklist")).toEqual([{ type: "checklist", steps: shown }]);
  expect(resultsIn(t.sent())).toEqual(["Shown: 1 of 2 done.", expect.stringContaining("{step: string, status")]);
});
