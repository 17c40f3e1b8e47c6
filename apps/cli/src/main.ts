#!/usr/bin/env node
// Only this file is read before V8's cache of compiled code is on, so it imports nothing.
const { enableCompileCache } = process.getBuiltinModule("node:module") as { enableCompileCache?(folder: string): void };
const { PI_CACHE_HOME, XDG_CACHE_HOME, HOME } = process.env;
const cacheHome = PI_CACHE_HOME || (XDG_CACHE_HOME ? `${XDG_CACHE_HOME}/pi2` : `${HOME}/.cache/pi2`);
// Node 20 has none. A relative path would make every project a place that code is loaded from.
if (cacheHome.startsWith("/")) enableCompileCache?.(`${cacheHome}/compiled`);

import("./start.ts");
