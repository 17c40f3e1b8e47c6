import type { Loader } from "./extension.ts";

export const sandboxedPlugins: Loader = () => undefined;
