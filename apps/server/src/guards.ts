import { createHash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { HttpBindings } from "@hono/node-server";
import type { RequestId } from "@pi2/sdk/protocol";
import type { MiddlewareHandler } from "hono";
import { Refusal } from "./refusal.ts";
import { isLoopback, type Settings, unbracketed } from "./settings.ts";

export type Env = { Bindings: HttpBindings; Variables: { requestId?: RequestId } };

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // No string can become markup, whatever a script does with it.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

/** They are set on Node's response, which event streams write to directly. */
export const safetyHeaders: MiddlewareHandler<Env> = ({ env: { outgoing } }, next) => {
  outgoing.setHeader("Content-Security-Policy", CONTENT_POLICY);
  outgoing.setHeader("X-Content-Type-Options", "nosniff");
  outgoing.setHeader("Referrer-Policy", "no-referrer");
  outgoing.setHeader("Cache-Control", "no-store");
  return next();
};

/** A site can point its own name at this machine, and its pages would then count as ours. An address it cannot. */
export function checkHost({ host, origins }: Settings): MiddlewareHandler<Env> {
  const open = !isLoopback(host);
  const names = [host, ...origins.map((origin) => unbracketed(origin.hostname))];
  if (open) names.push(hostname().toLowerCase());
  return (c, next) => {
    const name = unbracketed(addressIn(c.req.header("host"))?.hostname ?? "");
    if (isLoopback(name) || names.includes(name) || (open && isIP(name))) return next();
    throw new Refusal(403, "This server does not answer to that Host. Add its origin to server.origins in the config.");
  };
}

/** Only our own page, and those of the listed origins, may call from a browser. */
export function checkOrigin({ origins }: Settings): MiddlewareHandler<Env> {
  return async (c, next) => {
    const origin = c.req.header("origin");
    if (origin === undefined || origin === addressIn(c.req.header("host"))?.origin) return next();
    if (!origins.some((listed) => listed.origin === origin))
      throw new Refusal(403, "Pages of that Origin may not call this server. Add it to server.origins in the config.");
    c.env.outgoing.setHeader("Access-Control-Allow-Origin", origin);
    if (c.req.method !== "OPTIONS") return next();
    return c.body(null, 204, {
      "Access-Control-Allow-Headers": "Authorization, Content-Type, Last-Event-ID",
      "Access-Control-Max-Age": "600",
    });
  };
}

export function checkToken({ token }: Settings): MiddlewareHandler<Env> {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return (c, next) => {
    const given = /^bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    if (token === undefined || (given && timingSafeEqual(digest(given), digest(token)))) return next();
    const message = given ? "That is not this server's token." : "Send the header Authorization: Bearer TOKEN.";
    throw new Refusal(401, message, { "WWW-Authenticate": "Bearer" });
  };
}

function addressIn(host = ""): URL | undefined {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
}
