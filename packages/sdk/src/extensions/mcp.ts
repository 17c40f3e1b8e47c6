import type { Loader } from "./extension.ts";

export const mcp: Loader = () => undefined;
