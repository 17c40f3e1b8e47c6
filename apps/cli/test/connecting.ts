import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, deadUrl } from "#test-support";

export const CONNECTS = "wants to connect to 127.0.0.1";

/** A command that asks the sandbox's proxy for a loopback address, and prints until the test lets it end. */
export async function connecting() {
  const script = `curl -s --noproxy '' -x "$http_proxy" ${await deadUrl()} >/dev/null &
until [ -e stop ]; do echo tick; sleep 0.05; done
kill $!`;
  return {
    files: { "app/fetch.sh": script },
    script: [call("bash", { command: "sh fetch.sh" }), "Done."],
    end: (cwd) => writeFileSync(join(cwd, "stop"), ""),
  };
}
