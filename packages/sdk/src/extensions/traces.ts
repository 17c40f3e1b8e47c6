import type { Loader } from "./extension.ts";

export const traces: Loader = async (host) =>
  (host.options.trace ?? host.setup.config.trace?.enabled)
    ? (await import("../traces/tracer.ts")).tracer(host)
    : undefined;
