import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { forbiddenAddress } from "@pi2/ai/internal/addresses";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { fc, freePort, needs, scratch } from "#test-support";
import { AllowRules } from "../src/policy/allow-rules.ts";
import { DenyRules } from "../src/policy/deny-rules.ts";
import { Gate } from "../src/sandbox/network/gate.ts";
import { createProxy } from "../src/sandbox/network/proxy.ts";
import { ownRegistries } from "../src/sandbox/network/registries.ts";
import { withoutCredentials } from "../src/sandbox/package-settings.ts";
import { loopbackServer, projectOf, USERS } from "./as-user.ts";
import { PATIENTLY } from "./harness.ts";

/** It only decides, so nothing here is dialled. */
function gateWith({ allow = [], deny = [], packages = false, files = {}, env = {}, address = "198.51.100.7" } = {}) {
  const home = scratch(files);
  const workspace = [join(home, "app")];
  const rules = { allowed: new AllowRules(allow, home, home), denied: new DenyRules({ deny, workspace, home }) };
  const gate = new Gate(
    { env, home, workspace, ...rules },
    { packages, resolve: async () => ["198.51.100.1", address] },
  );
  const verdict = async (url: string) => (await gate.route(new URL(url))).refusal ?? "admitted";
  return { gate, verdict };
}

describe("the gate", () => {
  test("admits what a rule names, and a deny rule wins", async () => {
    const { verdict, gate } = gateWith({
      allow: ["network(*.a.test)"],
      deny: ["network(x.a.test)", "network(pypi.org)"],
      packages: true,
    });
    expect(await verdict("https://B.a.test.:8443")).toBe("admitted");
    expect(await verdict("https://x.a.test.")).toContain("the deny rule network(x.a.test)");
    expect(await verdict("https://pypi.org")).toContain("the deny rule");
    expect(await verdict("https://b.a.test.b.test")).toContain("--allow 'network(b.a.test.b.test)'");
    expect(gate.takeRefused().map(({ host }) => host)).toEqual(["x.a.test", "pypi.org", "b.a.test.b.test"]);
  });

  test("packages admits the registries on their own ports, and nothing else", async () => {
    const files = { ".npmrc": "registry=https://npm.corp.test:8443/", "app/.npmrc": "registry=https://project.test/" };
    const { verdict } = gateWith({ packages: true, files });
    const urls = [
      "registry.npmjs.org",
      "npm.corp.test:8443",
      "npm.corp.test",
      "pypi.org:22",
      "project.test",
      "github.com",
    ];
    const admitted = await Promise.all(urls.map(async (url) => (await verdict(`https://${url}`)) === "admitted"));
    expect(admitted).toEqual([true, true, false, false, false, false]);
    expect(await gateWith().verdict("https://pypi.org")).toContain("--sandbox-network packages");
  });

  test.each(
    `127.0.0.1 127.9.9.9 0.0.0.0 ::1 :: 169.254.169.254 fe80::1 224.0.0.1 ff02::1 100.100.100.200 fd00:ec2::254
    ::ffff:127.0.0.1 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe 2002:7f00:1:: ::127.0.0.1`.split(/\s+/),
  )("an allowed name may not lead to %s", async (address) => {
    expect(await gateWith({ allow: ["network(*)"], address }).verdict("http://a.test")).toContain("its name leads to");
  });

  test("private ranges are allowed, but not this machine's own address", () => {
    const kinds = ["10.0.0.5", "10.0.0.6", "::ffff:10.0.0.5", "2001:db8::1"].map((one) =>
      forbiddenAddress(one, ["10.0.0.5"]),
    );
    expect(kinds).toEqual(["this machine", undefined, "this machine", undefined]);
  });

  test("only a rule that names a local address admits it, or the user's own registry", async () => {
    const { verdict } = gateWith({ allow: ["network(*)", "network(127.0.0.2)"] });
    for (const host of ["localhost", "127.0.0.1", "2130706433", "[::1]", "[::ffff:127.0.0.1]", "169.254.169.254"])
      expect(await verdict(`http://${host}`)).toContain("no rule");
    expect(await verdict("http://127.0.0.2")).toBe("admitted");
    const own = gateWith({ packages: true, env: { PIP_INDEX_URL: "http://mirror.test/simple" }, address: "127.0.0.1" });
    expect(await own.verdict("http://mirror.test")).toBe("admitted");
  });

  test("asks once for a host, once for all registries, and never again after a no", async () => {
    const { gate, verdict } = gateWith();
    const asked = [];
    const ask = async (host) => asked.push(host) > 0 && host !== "no.test";
    let end = gate.admit({ ask });
    const hosts = ["a.test", "a.test", "pypi.org", "files.pythonhosted.org", "no.test"];
    const verdicts = await Promise.all(hosts.map((host) => verdict(`https://${host}`)));
    expect(verdicts).toEqual([...Array(4).fill("admitted"), expect.stringContaining("the user refused")]);
    end();
    expect(await verdict("https://a.test")).toContain("no rule");
    end = gate.admit({ ask });
    await verdict("https://no.test");
    expect(asked).toEqual(["a.test", "pypi.org", "no.test"]);
  });
});

describe("the user's package settings", () => {
  const FILES = {
    ".npmrc":
      "\ufeff; registry=https://old.test\r\n@a:registry=https://npm.test/\r\n//npm.test/:_authToken=SECRET\r\nhttps-proxy=http://p.test:3128\r\nignore-scripts=true\r\n",
    ".yarnrc.yml": 'npmRegistryServer: "https://yarn.test"\nnpmAuthToken: SECRET\n',
    ".config/pip/pip.conf":
      "[global]\nindex-url = https://me:SECRET@proxy.pip.test/simple\nextra-index-url =\n  http://localhost:3141/x\n",
    ".config/go/env": "GOPROXY=https://go.test,direct\n",
    ".cargo/config.toml": '[registries.a]\nindex = "sparse+https://cargo.test/"\ntoken = "SECRET"\n',
    ".m2/settings.xml":
      '<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">\n<!-- <url>https://old.test</url>\n-->\n<url>https://maven.test/m</url><password>SECRET</password></settings>',
    ".gradle/gradle.properties": "repoPassword=SECRET\norg.gradle.parallel=true\n",
  };

  test("name their registries", () => {
    const found = ownRegistries({
      env: { npm_config_registry: "https://env.test" },
      home: scratch(FILES),
      workspace: [],
    });
    const hosts = ["env", "npm", "yarn", "proxy.pip", "go", "cargo", "maven"].map((name) => `${name}.test:443`);
    expect([...found].filter((one) => /test|localhost|apache/.test(one)).sort()).toEqual(
      [...hosts, "localhost:3141"].sort(),
    );
  });

  test("lose their credentials, and nothing else", () => {
    for (const text of Object.values(FILES))
      expect(withoutCredentials(text)).toBe(text.replace(/\/\/npm\S+SECRET|(me:)?SECRET@?/, ""));
    const byVariable = "//npm.test/:_authToken=$" + "{NPM_TOKEN}\n";
    expect(withoutCredentials(byVariable)).toBe(byVariable);
    fc.assert(
      fc.property(
        fc.stringMatching(/^[\w+/=.-]{8,40}$/),
        fc.constantFrom("", '"', "'"),
        fc.constantFrom("", " "),
        (value, quote, blank) =>
          ["token", "repoPassword", "api_key"].every(
            (key) =>
              withoutCredentials(`${key}${blank}=${blank}${quote}${value}${quote}`) ===
              `${key}${blank}=${blank}${quote}${quote}`,
          ),
      ),
    );
  });
});

describe("the proxy", () => {
  async function proxyTo(route) {
    const server = createProxy({ route: async () => route, claim: () => false }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server, "listening");
    const { port } = server.address();
    const get = async (path, headers = {}) => {
      const [reply] = await once(request({ host: "127.0.0.1", port, path, headers }).end(), "response");
      return `${reply.statusCode} ${Buffer.concat(await reply.toArray())}`;
    };
    const raw = async (text) => `${Buffer.concat(await connect(port, "127.0.0.1").end(text).toArray())}`;
    return { get, raw };
  }

  test("dials the address that was checked, and sends the host that was judged", async () => {
    const { port } = await loopbackServer(({ headers, url }, reply) =>
      reply.end(`${headers.host}${url} ${headers["proxy-authorization"]}`),
    );
    const { get, raw } = await proxyTo({ addresses: ["127.0.0.1"] });
    expect(await get(`http://a.test:${port}/x?y`, { host: "b.test", "proxy-authorization": "x" })).toBe(
      `200 a.test:${port}/x?y undefined`,
    );
    expect(await raw(`CONNECT a.test:${port} HTTP/1.1\r\n\r\nGET /early HTTP/1.0\r\nHost: a\r\n\r\n`)).toMatch(
      /established.*a\/early/s,
    );
  });

  test("answers what it cannot serve, and goes on", async () => {
    const { get, raw } = await proxyTo({ addresses: ["127.0.0.1"] });
    const port = await freePort();
    expect([await get("/relative"), await get(`http://a.test:${port}/`)]).toEqual([
      expect.stringMatching(/^400/),
      expect.stringMatching(/^502/),
    ]);
    for (const target of ["a.test", "a@b:1", "a.test:99999", `a.test:${port}`])
      expect(await raw(`CONNECT ${target} HTTP/1.1\r\n\r\n`)).toMatch(/^HTTP\/1.1 (40[03]|502)/);
    expect(await (await proxyTo({ refusal: "No\r\nX: y" })).raw("CONNECT a.test:1 HTTP/1.1\r\n\r\n")).toContain(
      "X-Proxy-Error: No  X: y\r\n",
    );
  });

  test("goes through the user's own proxy, with its password", async () => {
    const { server, port } = await loopbackServer(({ url, headers }, reply) =>
      reply.end(`${url} ${headers["proxy-authorization"]}`),
    );
    server.on("connect", ({ url }, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\ntunnel to ${url}`));
    const { gate } = gateWith({ allow: ["network(a.test)"], env: { ALL_PROXY: `http://me:p%40@127.0.0.1:${port}` } });
    const { get, raw } = await proxyTo(await gate.route(new URL("http://a.test")));
    expect(await get("http://a.test/x")).toBe(`200 http://a.test/x Basic ${btoa("me:p@")}`);
    expect(await raw("CONNECT a.test:443 HTTP/1.1\r\n\r\n")).toMatch(/tunnel to a.test:443$/);
  });
});

describe.for(USERS)("in the sandbox, as user %s", { timeout: 120_000 }, (uid) => {
  beforeEach((context) => needs(context, "bwrap", "git", "curl", "/usr/bin/python3"));
  const serving = (port: number) => `/usr/bin/python3 -m http.server -b 127.0.0.1 ${port}`;
  const untilUp = (port: number) => `until curl -so /dev/null 127.0.0.1:${port}; do sleep 0.05; done`;
  const page = (url: string) =>
    fetch(`${url}/index.html`).then(
      (reply) => reply.text(),
      () => "down",
    );

  test("a refused host is named with its rule, and can be approved on the spot", async () => {
    const { url } = await loopbackServer();
    const { open } = projectOf(uid);
    const fetching = `curl -sf --noproxy '' ${url} && curl -sfp --noproxy '' ${url}`;
    const alone = await open();
    expect(await alone.unseen(fetching)).toContain("--allow 'network(127.0.0.1)'");
    expect(await alone.notices()).toEqual([expect.stringContaining("refused a connection to 127.0.0.1")]);
    const asked = await open({ answers: ["yes", "always"] });
    for (const _ of [1, 2, 3]) expect(await asked.unseen(fetching)).toBe("reachedreached");
    expect((await asked.questions()).map(({ rules }) => rules)).toEqual([
      ["network(127.0.0.1)"],
      ["network(127.0.0.1)"],
    ]);

    const refusing = await open({ answers: [{ decision: "no-reason", reason: "use the copy in docs/" }] });
    for (const _ of [1, 2]) {
      const said = await refusing.unseen(fetching);
      expect(said).toContain("the user refused it: use the copy in docs/");
      expect(said).not.toContain("unconfined");
    }
    expect(await refusing.questions()).toHaveLength(1);
  });

  test("a rule opens one host to curl and git, and not the network", async () => {
    const { open, sh, home } = projectOf(uid);
    sh("git clone -q --bare . ~/remote; git -C ~/remote update-server-info");
    // Stands for the user's own proxy, so that no name is looked up.
    const { url } = await loopbackServer((request, reply) => {
      const path = join(home, new URL(request.url, "http://x").pathname);
      try {
        reply.end(readFileSync(path));
      } catch {
        reply.writeHead(404).end();
      }
    });
    const { open: openBehindProxy } = projectOf(uid, {}, { http_proxy: url });
    const { bash, unseen } = await openBehindProxy({ allow: ["network(a.test)"] });
    expect(await bash("git clone -q http://a.test/remote copy && curl -s http://a.test/remote/HEAD && ls copy")).toBe(
      "ref: refs/heads/main\nREADME",
    );
    expect(await unseen("git ls-remote http://b.test/remote")).toContain("--allow 'network(b.test)'");
    expect(await unseen(`curl -s ${url}/remote/HEAD || echo refused`)).toBe("refused");
    expect(await (await open({ allow: ["network(localhost)"] })).bash(`curl -s ${url}/remote/HEAD`)).toBe(
      "ref: refs/heads/main",
    );
  });

  test("a job's port is forwarded and announced for as long as it listens, and a foreground command's is not", async () => {
    const [port, brief] = [await freePort(), await freePort()];
    const { bash, call, unseen, notices } = await projectOf(uid, { "index.html": "hello" }).open();
    await bash(serving(port), { background: true });
    const said = await unseen(
      `${serving(brief)} &>/dev/null & ${untilUp(port)}; ${untilUp(brief)}; sleep 0.6; kill $!; wait`,
    );
    const announcement = `Port ${port} in the sandbox is forwarded to the user at http://127.0.0.1:${port}.`;
    expect([said, await notices()]).toEqual([`[${announcement}]`, [announcement]]);
    expect(await page(`http://127.0.0.1:${port}`)).toBe("hello");
    await call("job", { id: 1, action: "stop" });
    await expect.poll(() => page(`http://127.0.0.1:${port}`), PATIENTLY).toBe("down");
  });

  test("a port that is in use or reserved is never taken", async () => {
    const [used, reserved] = [await loopbackServer(), await freePort()];
    const { bash, unseen, notices } = await projectOf(uid, { "index.html": "hello" }).open({ reserved: [reserved] });
    for (const port of [used.port, reserved]) {
      await bash(serving(port), { background: true });
      await unseen(untilUp(port));
    }
    const others = (await notices()).map((notice) => /http:\S+\d/.exec(notice)[0]);
    const pages = await Promise.all([used.url, `http://127.0.0.1:${reserved}`, ...others].map(page));
    expect(pages).toEqual(["reached", "down", "hello", "hello"]);
  });

  test("a server that the model was let start outside answers its confined commands", async () => {
    const [port, other] = [await freePort(), await loopbackServer()];
    const { bash } = await projectOf(uid, { "index.html": "hello" }).open({ answers: ["yes"] });
    await bash(serving(port), { background: true, unconfined: true });
    await expect.poll(() => page(`http://127.0.0.1:${port}`), PATIENTLY).toBe("hello");
    expect(await bash(`curl -s localhost:${port}; curl -s ${other.url} || echo ' only'`)).toBe("hello only");
  });
});
