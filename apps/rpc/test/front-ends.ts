// Each front end of the built pi2, behind the same few methods. `prompt` resolves when its turn has shown `ending`.
import { once } from "node:events";
import { CTRL_C, CTRL_D, ESC, LISTENING } from "../../cli/test/console-harness.ts";
import { editor } from "./editor.ts";
import { eventsOf, lines, until } from "./harness.ts";

/** What `pi2` does on a terminal without a full screen: `-p` and line mode. */
function onTerminal(start) {
  let run;
  let read = 0;
  const shows = (text) =>
    until(() => {
      const at = run.seen.stdout.indexOf(text, read);
      if (at >= 0) read = at + text.length;
      return at >= 0;
    });
  return {
    start(args) {
      read = 0;
      run = start(args.map((arg) => `'${arg}'`).join(" "));
      return run;
    },
    shows,
    type: (text) => run.child.stdin.write(text),
    async answer(command, decision) {
      await shows(command);
      await shows("[y]");
      run.child.stdin.write(`${decision[0]}\n`);
    },
  };
}

export const FRONT_ENDS = {
  async rpc({ pi2 }, flags) {
    const run = pi2([...flags, "--rpc"], { input: null });
    const events = () => eventsOf(run.seen.stdout.replace(/[^\n]*$/, "") || "{}");
    let id = 0;
    const send = (request) => {
      const sent = ++id;
      run.child.stdin.write(lines({ ...request, id: sent }));
      return until(() => events().some(({ request_id }) => request_id === sent));
    };
    return {
      ...byCommands(send, events),
      close: () => run.child.stdin.end() && run,
    };
  },

  async http({ pi2 }, flags) {
    const server = pi2([...flags, "serve", "--port", "0", "--no-auth"]);
    const [origin] = await until(() => /http:\/\/127\.0\.0\.1:\d+(?=.*\n)/.exec(server.seen.stdout));
    let streamed = "";
    async function send(command) {
      const body = JSON.stringify({ ...command, stream: command.type === "prompt" });
      const headers = { "content-type": "application/json" };
      const response = await fetch(`${origin}/v1/sessions/task/commands`, { method: "POST", headers, body });
      for await (const text of response.body.pipeThrough(new TextDecoderStream()))
        if (command.type === "prompt") streamed += text;
    }
    const events = () => [...streamed.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data));
    return { ...byCommands(send, events), close: () => server.child.kill("SIGTERM") && server };
  },

  async acp(rig, flags) {
    const open = [];
    const zed = await editor(rig, { args: flags, choose: () => new Promise((resolve) => open.push(resolve)) });
    const session = await zed.open();
    return {
      prompt: (text) => session.prompt(text),
      answer: async (_, decision) => (await until(() => open.shift()))(decision),
      abort: session.cancel,
      close: zed.hangUp,
    };
  },

  async console({ open }, flags) {
    const pi2 = await open(flags.slice(2));
    const idle = () => pi2.until((screen) => !screen.includes("Esc stops"));
    return {
      async prompt(text, ending = "interrupted") {
        pi2.type(`${text}\r`);
        await pi2.shows(ending);
        await idle();
      },
      async answer(command, decision) {
        await pi2.shows(new RegExp(`│[^\\n]*${command}[\\s\\S]*${LISTENING}`));
        pi2.type(decision[0]);
      },
      steer(text) {
        pi2.type(`${text}\r`);
        return pi2.shows(`next step: ${text}`);
      },
      abort: () => pi2.type(ESC),
      close() {
        pi2.type(CTRL_D);
        return pi2.exited;
      },
    };
  },

  async "line mode"(rig, flags) {
    const terminal = onTerminal(rig.onTerminal);
    const run = terminal.start(flags);
    await terminal.shows("Type a prompt");
    return {
      prompt(text, ending = "Interrupted.") {
        terminal.type(`${text}\n`);
        return until(() => run.seen.stdout.includes(ending));
      },
      answer: terminal.answer,
      abort: () => terminal.type(CTRL_C),
      async close() {
        const closed = once(run.child, "close");
        run.child.stdin.end();
        await closed;
      },
    };
  },

  async "-p"(rig, flags) {
    const terminal = onTerminal(rig.onTerminal);
    let turns = 0;
    return {
      prompt: (text) => terminal.start([...flags, ...(turns++ > 0 ? ["-c"] : []), "-p", text]),
      answer: terminal.answer,
      abort: () => terminal.type(CTRL_C),
      close() {},
    };
  },
};

function byCommands(send, events) {
  return {
    prompt: (text) => send({ type: "prompt", text }),
    async answer(command, decision) {
      await until(() => events().some(({ type, input }) => type === "permission_request" && input.command === command));
      await send({ type: "permission", decision });
    },
    steer: (text) => send({ type: "steer", text }),
    abort: () => send({ type: "abort" }),
  };
}
