import { until } from "../../extensions/test/mcp-support.ts";
import { LAB, setUp } from "./harness.ts";

export const USER_FILE = ".config/pi2/mcp_servers.yaml";
export const PROJECT_FILE = "app/.mcp.json";

/** A rig whose sessions open once every server is ready or has failed, however slow the machine is. */
export async function withServers(script = [], files = {}, serverOptions = {}) {
  const rig = await setUp(script, { ...LAB, ...files }, serverOptions);
  return {
    ...rig,
    results: () => rig.events.filter(({ type }) => type === "tool_end").map(({ content }) => content),
    offered: () =>
      rig
        .sent()
        .tools.map((tool) => tool.function.name)
        .filter((name) => name.startsWith("mcp_")),
    openAtOnce: rig.open,
    async open(options) {
      const session = await rig.open(options);
      const health = async () => (await session.execute({ type: "run_command", name: "mcp" })).text;
      await until(async () => !/ starting /.test(await health()));
      return Object.assign(session, { health });
    },
  };
}
