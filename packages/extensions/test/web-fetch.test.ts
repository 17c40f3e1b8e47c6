import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchText } from "../src/sandbox/fetch.ts";
import { webFetchTool } from "../src/web-fetch/index.ts";
import { webFetchWith } from "../src/web-fetch/web-fetch-tool.ts";

test.each([
  ["says nothing", () => {}],
  ["stalls in the body", (response) => response.write("a")],
])("a server that %s is hung up on after 30 s", async (_, answer) => {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());

  const url = `http://127.0.0.1:${server.address().port}/`;
  const failed = vi.fn();
  const fetching = webFetchTool().execute({ url }, { signal: new AbortController().signal, model: {} }).catch(failed);
  const [{ socket }] = await once(server, "request");
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await vi.advanceTimersByTimeAsync(29_999);
  expect(failed).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  await Promise.all([fetching, closed]);
  expect(failed.mock.calls[0][0].message).toBe(`${url} did not arrive within 30 s.`);
});

test("a name that leads to this machine is refused, unless it says so itself", async () => {
  const hosts: string[] = [];
  const server = createServer((request, response) => response.end(`${hosts.push(request.headers.host)}`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  const fetched = (host: string, address: string) =>
    webFetchWith({}, async () => [address]).execute(
      { url: `http://${host}:${port}/` },
      { signal: new AbortController().signal, model: {} },
    );

  for (const address of ["127.0.0.1", "::ffff:127.0.0.1"])
    await expect(fetched("docs.test", address)).rejects.toThrow("docs.test leads to this machine");
  const byPlugin = fetchText({ url: `http://docs.test:${port}/` }, {}, new AbortController().signal, async () => [
    "127.0.0.1",
  ]);
  await expect(byPlugin).rejects.toThrow("docs.test leads to this machine");
  await fetched("app.localhost", "127.0.0.1");
  expect(hosts).toEqual([`app.localhost:${port}`]);
});
