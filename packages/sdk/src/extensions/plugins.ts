import type { Loader } from "./extension.ts";

export const plugins: Loader = () => undefined;
