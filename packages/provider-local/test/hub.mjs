// Hugging Face on loopback. It is JavaScript because the live checks run it too.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const REVISION = "0123456789abcdef0123456789abcdef01234567";

/**
 * Serves `repos`, as `{ "owner/repo": { "file.gguf": bytes } }`. Like the real hub, it redirects to another origin
 * for the bytes. Each function in `faults` answers one request for them, in the place of that origin.
 */
export async function startHub(repos, { token, describe } = {}) {
  const requests = [];
  const faults = [];
  const listen = async (name, answer) => {
    const server = createServer((request, response) => {
      const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
      requests.push({ to: name, path, headers: request.headers });
      answer(path, request, response);
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    return { server, url: `http://127.0.0.1:${server.address().port}` };
  };

  const files = await listen("files", (path, request, response) => {
    const [, repo, name] = /^\/([^/]+\/[^/]+)\/(.+)/.exec(path);
    const bytes = repos[repo][name];
    if (faults.length > 0) return faults.shift()(response, bytes);
    const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0);
    const range = from > 0 && { "content-range": `bytes ${from}-${bytes.length - 1}/${bytes.length}` };
    response.writeHead(range ? 206 : 200, { ...range, "content-length": bytes.length - from });
    response.end(bytes.subarray(from));
  });

  const hub = await listen("hub", (path, request, response) => {
    const [, repo, revision, name] =
      /^(?:\/api\/models)?\/([^/]+\/[^/]+)(?:\/resolve\/([^/]+)\/(.+))?$/.exec(path) ?? [];
    const admitted = !token || request.headers.authorization === `Bearer ${token}`;
    if (!repos[repo] || !admitted) return response.writeHead(401).end();
    if (name && (revision !== REVISION || !repos[repo][name])) return response.writeHead(404).end();
    if (name) return response.writeHead(302, { location: `${files.url}/${repo}/${encodeURIComponent(name)}` }).end();
    const siblings = Object.entries(repos[repo]).map(([rfilename, bytes]) => {
      const lfs = { sha256: createHash("sha256").update(bytes).digest("hex"), size: bytes.length };
      return request.url.endsWith("?blobs=true") ? { rfilename, size: bytes.length, lfs, ...describe } : { rfilename };
    });
    response.end(JSON.stringify({ id: repo, sha: REVISION, siblings }));
  });

  const close = () => {
    for (const { server } of [hub, files]) server.close().closeAllConnections();
  };
  return { url: hub.url, requests, faults, close };
}
