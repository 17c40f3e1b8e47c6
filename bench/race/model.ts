import {
  prefixBreaks,
  type ReceivedRequest,
  type ScriptedReply,
  startServer,
} from "../../packages/testkit/src/index.ts";
import { type Json, objects } from "../../packages/testkit/src/json.ts";
import { WINDOW } from "./agents.ts";

// Some agents compact by what the server counts, whatever window they are given.
const usage = { input: 1000, output: 10 };

/** The Responses wire may carry tools among its input, and in namespaces. */
export const toolsOf = (body: Json): Json[] =>
  [...objects(body.tools), ...objects(body.input).flatMap((item) => objects(item.tools))].flatMap((tool) =>
    tool.tools ? objects(tool.tools) : [tool],
  );

/** What an agent has asked since a script was loaded. */
export interface Log {
  /** Of each request that took a step of the script. */
  times: ReceivedRequest["times"][];
  /** Only the last is kept whole, or the server would collect its garbage in the agent's time. */
  last?: ReceivedRequest;
  prefixBreaks: number;
  /** Requests without tools, such as for a title. They take no step. */
  asides: number;
}

export type Model = Awaited<ReturnType<typeof startModel>>;

export async function startModel() {
  // Not strict: the peers send things that only some real services take.
  const server = await startServer({ script: [answer], contextWindow: WINDOW, strict: false });
  let script: ScriptedReply[] = [];
  let log: Log = { times: [], prefixBreaks: 0, asides: 0 };

  function answer(request: ReceivedRequest): ScriptedReply {
    server.requests.length = 0;
    server.play(answer);
    if (toolsOf(request.body).length === 0) {
      log.asides++;
      return { text: "ok", usage };
    }
    if (log.last) log.prefixBreaks += prefixBreaks([log.last, request]);
    log.last = request;
    log.times.push(request.times);
    return { chunk: Infinity, usage, ...(script[log.times.length - 1] ?? { text: "The script is over." }) };
  }

  return {
    server,
    /** Returns the log, which fills as the agent asks. */
    load(replies: ScriptedReply[]): Log {
      script = replies;
      server.probes.length = 0;
      log = { times: [], prefixBreaks: 0, asides: 0 };
      return log;
    },
  };
}
