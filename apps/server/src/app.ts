import { type Context, Hono } from "hono";
import { checkBody, readBody } from "./body.ts";
import { checkHost, checkOrigin, checkToken, type Env, safetyHeaders } from "./guards.ts";
import { rateLimit } from "./rate-limit.ts";
import { Refusal } from "./refusal.ts";
import type { Parts, Route } from "./route.ts";
import { ROUTES } from "./routes.ts";
import type { Settings } from "./settings.ts";

/** Puts the guards in front of the routes, and words whatever they refuse. */
export function createApp(settings: Settings, parts: Parts, log: (message: string) => void): Hono<Env> {
  const app = new Hono<Env>();
  const countRequest = rateLimit(settings.rateLimit);

  async function dispatch(route: Route, c: Context<Env>): Promise<Response> {
    // A stranger has not come this far, and so cannot use up the owner's allowance.
    if (route.token && !route.uncounted) countRequest();
    const given = route.body ? await readBody(c.env.incoming) : {};
    if (typeof given.id === "string" || typeof given.id === "number") c.set("requestId", given.id);
    if (route.uncounted && !route.uncounted(c, parts, given)) countRequest();
    return route.answer(c, parts, route.body ? checkBody(route.body, given) : given);
  }

  const mount = (route: Route) => app.on(route.method, route.path, (c) => dispatch(route, c));
  const guarded = ROUTES.filter(({ token }) => token);
  app.use(safetyHeaders, checkHost(settings), checkOrigin(settings));
  for (const route of ROUTES) if (!route.token) mount(route);
  app.use(checkToken(settings));
  for (const route of guarded) mount(route);

  for (const { method, path } of ROUTES) {
    app.all(path, (c) => {
      throw new Refusal(405, `${path} takes ${method}, not ${c.req.method}.`, { Allow: method });
    });
  }
  app.notFound(() => {
    const offered = guarded.map(({ method, path }) => `${method} ${path}`).join(", ");
    throw new Refusal(404, `There is no such route. The routes are: ${offered}.`);
  });
  app.onError((error, c) => {
    const refusal = Refusal.of(error);
    if (refusal.status === 500 && !c.env.outgoing.destroyed) log(`A request failed: ${refusal.message}`);
    return c.json(refusal.answerTo(c.var.requestId), refusal.status, refusal.headers);
  });
  return app;
}
