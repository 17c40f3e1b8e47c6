import type { AddressInfo } from "node:net";
import { ProviderError } from "../provider-error.ts";
import type { LoginContext } from "./contract.ts";

export interface Attempt {
  redirectUri: string;
  /** The S256 challenge of `verifier`. */
  challenge: string;
  verifier: string;
  /** Must come back in the callback's query, unless `stateInPath`. */
  state: string;
}

export interface LoopbackFlow {
  /** The port to prefer. */
  port?: number;
  path: string;
  /** For a service that returns no `state`: it becomes part of the callback's path. */
  stateInPath?: boolean;
  /** The page at which the user approves. */
  authorizeUrl(attempt: Attempt): string;
}

const WAIT_MS = 10 * 60_000;

/** The authorisation-code flow with PKCE, up to the code. The browser's callback comes to a server on 127.0.0.1. */
export async function authorizeOnLoopback(flow: LoopbackFlow, context: LoginContext) {
  const { createHash, randomBytes } = process.getBuiltinModule("node:crypto");
  const [verifier, state] = [randomBytes(32).toString("base64url"), randomBytes(16).toString("base64url")];
  const challenge = createHash("sha256").update(verifier).digest("base64url");
  const path = flow.stateInPath ? `${flow.path}/${state}` : flow.path;
  const server = process.getBuiltinModule("node:http").createServer();
  const listen = (port: number) =>
    new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  await listen(flow.port ?? 0).catch(() => listen(0));
  const attempt = {
    redirectUri: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    challenge,
    verifier,
    state,
  };
  const signal = AbortSignal.any([AbortSignal.timeout(WAIT_MS), ...(context.signal ? [context.signal] : [])]);

  try {
    const query = await new Promise<URLSearchParams>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () =>
        reject(new ProviderError("auth", "The sign-in was not finished. Try again.")),
      );
      server.on("request", (request, response) => {
        const [route, search] = (request.url ?? "").split("?");
        const query = new URLSearchParams(search);
        // Any page can send the browser here; only the real callback knows the state.
        const ours = route === path && (flow.stateInPath || query.get("state") === state);
        response.writeHead(ours ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
        response.end(
          ours ? "You can close this tab and go back to pi2." : "This is not the sign-in that pi2 is waiting for.",
        );
        if (ours) response.on("close", () => resolve(query));
      });
      context.visit(flow.authorizeUrl(attempt));
    });
    const code = query.get("code");
    if (code) return { ...attempt, code, query };
    throw new ProviderError(
      "auth",
      `The sign-in was refused: ${query.get("error_description") ?? query.get("error") ?? "no code"}.`,
    );
  } finally {
    server.close().closeAllConnections();
  }
}
