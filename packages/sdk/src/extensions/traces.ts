import type { Loader } from "./extension.ts";

export const traces: Loader = () => undefined;
