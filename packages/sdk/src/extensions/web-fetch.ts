import type { Loader } from "./extension.ts";

export const webFetch: Loader = () => undefined;
