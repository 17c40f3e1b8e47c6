import { once } from "node:events";
import { createServer } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, deadUrl } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

/** `pages` maps a path to `[status, headers, body]`, or to a handler. */
async function site(pages) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request);
    const page = pages[request.url] ?? [404, {}, "No such page."];
    if (typeof page === "function") page(response);
    else response.writeHead(page[0], page[1]).end(page[2]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

const typed = (type, body, more) => [200, { "content-type": type, ...more }, body];
const redirect = (location) => [302, { location }];
const ALLOWED = { tools: ["web_fetch"], allow: ["network(127.0.0.1)"] };

async function fetched(inputs, options) {
  const calls = [inputs].flat().map((input) => call("web_fetch", typeof input === "string" ? { url: input } : input));
  const t = await setUp([...calls, "ok"], LAB);
  await (await t.open({ ...ALLOWED, ...options })).say();
  const results = t.sent().messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  return Array.isArray(inputs) ? results : results[0];
}

test("with nobody to approve it, it is offered only where it is named, and a resumed session keeps it", async () => {
  const offered = (session) => session.state.tools.map(({ name }) => name);
  const t = await setUp(["ok"], LAB);
  expect(offered(await t.open())).not.toContain("web_fetch");
  const first = await t.open({ tools: ["Web_Fetch"] });
  await first.say();
  await first.close();
  expect(offered(await t.open({ resume: first.file }))).toEqual(["web_fetch"]);
  const listed = await setUp([], { [CONFIG]: `${LAB[CONFIG]}tools: [grep, web_fetch]` });
  expect(offered(await listed.open())).toEqual(["grep", "web_fetch"]);
  expect(offered(await listed.open({ tools: ["grep"] }))).toEqual(["grep"]);
});

test("a page arrives as Markdown, with whole links and without scripts or pictures", async () => {
  const html = `<!doctype html><head><style>p{}</style><script>a("</p>")</script></head><h1>Caf&eacute;</h1>
    <p>See <a href="../b">this</a>
    too.<svg><text>icon</text></svg><img alt="dot" src="data:image/png;base64,AAAA"></p><pre>a &lt; b\n  c</pre>`;
  const { url, seen } = await site({ "/docs/a/": typed("text/html", html) });
  expect(await fetched(`${url}/docs/a/`, { env: { PI_API_KEY: "a-key-of-some-length" } })).toBe(
    `[${url}/docs/a/]\n# Café\n\nSee [this](${url}/docs/b) too.![dot]()\n\n\`\`\`\na < b\n  c\n\`\`\``,
  );
  expect(Object.keys(seen[0].headers).sort()).toEqual([
    "accept",
    "accept-encoding",
    "connection",
    "host",
    "user-agent",
  ]);
});

test("other text comes as it is, and whatever else is a clear error", async () => {
  const pages = {
    "/json": [typed("application/json", gzipSync('{"a":"<b>"}'), { "content-encoding": "gzip" }), '\n{"a":"<b>"}'],
    "/br": [typed("text/plain", brotliCompressSync("a\x1b[2Jb"), { "content-encoding": "br" }), "\nab"],
    "/latin": [typed("text/plain; charset=ISO-8859-1", Buffer.from("caf\xe9", "latin1")), "\ncafé"],
    "/empty": [typed("text/html", "<div id=app></div>"), "The page has no text"],
    "/pdf": [typed("application/pdf", "%PDF"), "it is application/pdf, not text"],
    "/binary": [[200, {}, "\0\x01"], "it is binary, not text"],
    "/damaged": [typed("text/plain", "plain", { "content-encoding": "gzip" }), "could not be read"],
    "/nothing": [[204, { "content-encoding": "gzip" }], "The page has no text"],
    "/zstd": [typed("text/plain", "(/", { "content-encoding": "zstd" }), "it is packed with zstd"],
    "/broken": [(response) => response.write("a", () => response.destroy()), "could not be read"],
    "/gone": [[410, {}, "It has moved on."], /^HTTP 410 from .*\nIt has moved on\.$/],
    "/file": [redirect("file:///notes.txt"), "redirects to an address that is not a web address"],
    "/circle": [redirect("/circle"), "after 10 redirects"],
  };
  const { url } = await site(Object.fromEntries(Object.entries(pages).map(([path, [page]]) => [path, page])));
  const cases = [
    ...Object.entries(pages).map(([path, [, result]]) => [url + path, result]),
    ["file:///notes.txt", "is not a web address"],
    [url.replace("//", "//me:pw@"), "holds a user name or password"],
    [await deadUrl(), "nothing is listening there"],
  ];
  const results = await fetched(cases.map(([address]) => address));
  for (const [index, [, result]] of cases.entries()) expect(results[index]).toMatch(result);
});

test("a long page comes in parts that add up, and an endless or packed one is cut", async () => {
  const text = `x${"😀".repeat(20_000)}`;
  const endless = (response) => {
    const more = () => response.write("line\n".repeat(50_000));
    response.on("drain", more);
    more();
  };
  const packed = typed("text/plain", gzipSync("line\n".repeat(4_000_000)), { "content-encoding": "gzip" });
  const { url } = await site({ "/": typed("text/plain", text), "/endless": endless, "/packed": packed });
  const nearTheEnd = (path) => ({ url: url + path, offset: 5 * 1024 * 1024 - 10 });
  const [first, second, ...cut] = await fetched([
    url,
    { url, offset: 29_999 },
    nearTheEnd("/endless"),
    nearTheEnd("/packed"),
  ]);
  expect(first).toMatch(/\[Characters 0-29999 of 40001\. Continue with offset 29999\.\]$/);
  expect(first.split("\n")[1] + second.split("\n")[1]).toBe(text);
  for (const result of cut) expect(result).toMatch(/line\n\[Only the first 5 MB were fetched\.\]$/);
});

test("nothing is contacted without approval, and a redirect to another host is judged again", async () => {
  const other = await site({ "/": typed("text/plain", "arrived") });
  const target = other.url.replace("127.0.0.1", "localhost");
  const { url, seen } = await site({ "/": redirect("/next"), "/next": redirect(target) });
  expect(await fetched(url, { allow: [] })).toContain("nobody to ask");
  expect(seen).toEqual([]);
  expect(await fetched(url)).toMatch(/connect to localhost.*nobody to ask/s);
  expect(await fetched(url, { mode: "yolo", deny: ["network(localhost)"] })).toContain("deny rule");
  expect(other.seen).toEqual([]);

  const permission = vi.fn(async () => ({ decision: "yes" }));
  expect(await fetched(url, { allow: [], prompter: { permission } })).toBe(`[${target}/]\narrived`);
  expect(permission.mock.calls.map(([{ rules }]) => rules)).toEqual([["network(127.0.0.1)"], ["network(localhost)"]]);
});

test("two hosts that redirect to each other are given up on", async () => {
  const pages = {};
  const [a, b] = [await site(pages), await site(pages)];
  Object.assign(pages, { "/a": redirect(`${b.url}/b`), "/b": redirect(`${a.url}/a`) });
  expect(await fetched(`${a.url}/a`)).toContain("after 10 redirects");
  expect(a.seen.length + b.seen.length).toBe(11);
});

test("it goes through the proxy, and a last dot evades no rule", async () => {
  const proxy = await site({ "http://docs.invalid/": typed("text/plain", "proxied") });
  const options = { mode: "yolo", deny: ["network(no.invalid)"], env: { HTTP_PROXY: proxy.url } };
  expect(await fetched(["http://docs.invalid/", "http://NO.invalid./"], options)).toEqual([
    "[http://docs.invalid/]\nproxied",
    expect.stringContaining("deny rule"),
  ]);
});

test("an abort hangs up on a server that stalls", async () => {
  const { url, seen } = await site({ "/": (response) => response.write("a") });
  const session = await (await setUp([call("web_fetch", { url })], LAB)).open(ALLOWED);
  const turn = session.say();
  await vi.waitUntil(() => seen.length > 0, { timeout: 20_000 });
  await session.execute({ type: "abort" });
  expect((await turn).outcome).toBe("aborted");
  await vi.waitUntil(() => seen[0].socket.destroyed, { timeout: 20_000 });
});
