import { onTestFinished } from "vitest";
import { Servers } from "../src/mcp/index.ts";
import { program } from "./mcp-support.ts";

export const stdio = (options, more = {}) => ({ transport: "stdio", cwd: "/", ...program(options), ...more });
export const http = ({ url }, more = {}) => ({ transport: "http", url, headers: {}, ...more });

/** One server called `s`. */
export async function start(spec, { wait = true, ...host } = {}) {
  const seen = { notices: [], saved: [], logs: [], progress: [] };
  const servers = new Servers({
    client: { name: "test", version: "1" },
    env: { PATH: process.env.PATH },
    clean: (text) => text,
    saveResult: (text) => seen.saved.push(text) && "/saved.log",
    saveLog: (_, text) => seen.logs.push(text) && "/server.log",
    notify: (message) => seen.notices.push(message),
    changed() {},
    ...host,
  });
  onTestFinished(() => servers.close());
  await servers.use([{ name: "s", ...spec }]);
  if (wait) await servers.settle();
  async function call(name, input = {}, context = {}) {
    const { content, isError } = await servers.tools
      .find((tool) => tool.name === `mcp__s__${name}`)
      .execute(input, {
        signal: new AbortController().signal,
        model: {},
        progress: (text) => seen.progress.push(text),
        ...context,
      });
    return { content, isError, text: content[0].text ?? content };
  }
  return { servers, call, ...seen, names: () => servers.tools.map(({ name }) => name.slice("mcp__s__".length)) };
}
