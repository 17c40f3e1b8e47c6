import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, needs, scratch } from "#test-support";
import { setUp } from "./harness.ts";

test("an address without a scheme is fetched over HTTPS, and only with a certificate that is trusted", async (context) => {
  needs(context, "openssl");
  const dir = scratch();
  const sites = ["trusted", "unknown"].map(async (name) => {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${name} -keyout key -out ${name}`;
    execFileSync("openssl", [...args.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
      cwd: dir,
      stdio: "ignore",
    });
    const tls = { key: readFileSync(join(dir, "key")), cert: readFileSync(join(dir, name)) };
    const site = createServer(tls, (_, response) => response.end(`from the ${name} site`));
    await once(site.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void site.close().closeAllConnections());
    return `127.0.0.1:${site.address().port}`;
  });
  const hosts = await Promise.all(sites);
  const { pi2, server } = await setUp([...hosts.map((url) => call("web_fetch", { url })), "Done."]);
  const env = { NODE_EXTRA_CA_CERTS: join(dir, "trusted") };
  await pi2(["--tools", "web_fetch", "--allow", "network(127.0.0.1)", "-p", "go"], { env });
  expect(server.requests.slice(1).map(({ body }) => body.messages.at(-1).content)).toEqual([
    `[https://${hosts[0]}/]\nfrom the trusted site`,
    expect.stringContaining("NODE_EXTRA_CA_CERTS"),
  ]);
});
