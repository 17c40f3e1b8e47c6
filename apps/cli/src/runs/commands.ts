// pi2 runs, send, stop and wait. They need no model.
import { setTimeout as sleep } from "node:timers/promises";
import { oneLine, RpcError, RunClient, runsText } from "@pi2/client";
import type { Question } from "@pi2/host";
import { isUnderWay, type RunInfo, type Runs } from "@pi2/host/runs";
import { type Command, stripEscapes, UsageError } from "@pi2/sdk";
import { jsonLine } from "@pi2/sdk/protocol";
import type { Invocation } from "../arguments.ts";
import { EXIT } from "../exit-codes.ts";
import type { Output } from "../output.ts";
import { exitCodeOf, runsOf, standing } from "../run-state.ts";
import { readPrompt } from "../stdin.ts";

const POLL_MS = 1000;
const DECISIONS = ["yes", "no", "always", "confined", "outside"] as const;

/** Resolves to nothing if its process has gone, or has gone on to another run. */
export async function connect(runs: Runs, run: RunInfo): Promise<RunClient | undefined> {
  const transport = await runs.connect(run);
  const client = transport && (await RunClient.open(transport));
  if (client?.status.run.id === run.id) return client;
  client?.close();
  return undefined;
}

/** Resolves to the run once it has ended. */
export async function ending(runs: Runs, { id }: RunInfo, client?: RunClient): Promise<RunInfo> {
  if (client && isUnderWay(client.status.run))
    await Promise.race([
      client.closed,
      new Promise<void>((resolve) => client.onStatus(({ run }) => (run.id === id && isUnderWay(run)) || resolve())),
    ]);
  // A goal that a program runs without a live session has no socket.
  for (; ; await sleep(POLL_MS)) {
    const run = await runs.find(id);
    if (!isUnderWay(run)) return run;
  }
}

export async function runCommand(
  name: "runs" | "send" | "stop" | "wait",
  { argument, secondArgument, flags }: Invocation,
  output: Output,
): Promise<number> {
  const runs = runsOf(flags);
  const print = (text: string, data: object) => output.out(flags.json ? jsonLine(data) : `${stripEscapes(text)}\n`);
  if (name === "runs") {
    const listed = await runs.list({ all: flags.all });
    print(flags.json ? "" : runsText(listed, { projects: flags.all }), listed);
    return EXIT.done;
  }
  if (name === "send" && !secondArgument?.trim()) throw new UsageError('Usage: pi2 send RUN "TEXT"');

  const run = await runs.find(argument);
  const text = secondArgument === "-" ? await readPrompt("-", output) : (secondArgument ?? "");
  if (name === "send" && run.state === "blocked") {
    const { answerGoal, readSetup } = await import("@pi2/sdk/manage");
    await answerGoal(await readSetup({ cwd: run.project }, () => {}), run, text);
    const message = `Saved. The model reads it when the goal goes on: pi2 resume ${run.id}`;
    print(message, { id: run.id, sent: "answer", message });
    return EXIT.done;
  }
  const client = await connect(runs, run);
  if (name === "send") {
    if (!client)
      throw new UsageError(
        `Nothing was sent, since that run takes no messages now. ${standing(await runs.find(run.id))}`,
      );
    const sent = await send(client, text);
    print(sent.message, { id: run.id, ...sent });
    return EXIT.done;
  }
  if (name === "stop" && isUnderWay(run)) {
    if (!client && !runs.isHosted(run))
      throw new UsageError(`The goal ${run.id} is run by a program that takes no commands. Stop that program.`);
    // The run may end before it answers.
    const { queued = [] } = (await client?.execute({ type: "abort" }).catch(() => undefined)) ?? {};
    for (const message of queued) output.note(`The model never saw this message: ${oneLine(message)}`, "yellow");
  }
  if (name === "wait" && client) tellQuestions(client, output);
  const ended = await ending(runs, run, client);
  print(standing(ended), ended);
  return name === "wait" ? exitCodeOf(ended) : EXIT.done;
}

/** Or a wait for a run that itself waits would look like work. */
function tellQuestions(client: RunClient, output: Output): void {
  let told: string | undefined;
  const tell = ({ run, question } = client.status) => {
    if (question && question.prompt !== told) output.note(asking(run.id, question), "yellow");
    told = question?.prompt;
  };
  client.onStatus(tell);
  tell();
}

export const asking = (id: string, { prompt }: Question) => `${prompt}\nTo answer: pi2 send ${id} TEXT`;

async function send(client: RunClient, text: string) {
  // Whoever typed this cannot have read a question that came since, as after another client's answer.
  const { run, question: open } = client.status;
  const wasSeen = Date.parse(run.updated_at) <= performance.timeOrigin;
  const question = wasSeen ? open : undefined;
  if (!question && (client.busy || !wasSeen) && decisionIn(text))
    throw new UsageError(
      `Nothing was sent, since the run ${open ? `has only just asked: ${open.prompt}` : "asks nothing now."}`,
    );
  if (question) {
    const answer = answerTo(question, text);
    await client.execute(answer).catch((error: unknown) => {
      throw error instanceof RpcError ? new UsageError(`That answer was not taken. ${error.message}`) : error;
    });
    const given =
      answer.type === "answer" ? answer.choice : answer.decision.replace("no-reason", "no, with your reason");
    return { sent: "answer", message: `Answered ${oneLine(given ?? "")}: ${oneLine(question.prompt, 200)}` };
  }
  // With no turn to join, it starts one, and is answered only at the end of that.
  const startsTurn = !client.busy;
  const started = new Promise((resolve) =>
    client.on(({ type }) => startsTurn && type === "turn_start" && resolve(type)),
  );
  await Promise.race([client.execute({ type: "steer", text }), started]).catch((error: unknown) => {
    throw error instanceof RpcError ? new UsageError(`Nothing was sent. ${error.message}`) : error;
  });
  return { sent: "steer", message: "Sent. The model reads it before its next step." };
}

const decisionIn = (text: string) =>
  DECISIONS.find((each) => [each, each.charAt(0)].includes(text.trim().toLowerCase()));

/** Any other words refuse a call, and the model reads them. */
function answerTo(question: Question, text: string): Command<"permission" | "answer"> {
  const word = text.trim().toLowerCase();
  if (question.type === "permission_request") {
    const { permission_id } = question;
    const decision = decisionIn(text);
    return {
      type: "permission",
      permission_id,
      ...(decision ? { decision } : { decision: "no-reason", reason: text }),
    };
  }
  const { options, free_text, question_id, prompt } = question;
  const choice = options.find((option) => option.toLowerCase() === word) ?? options[Number(word) - 1];
  if (choice === undefined && !free_text)
    throw new UsageError(`The run asks: ${prompt}\nSend one of: ${options.join(", ")}`);
  return { type: "answer", question_id, choice: choice ?? text };
}
