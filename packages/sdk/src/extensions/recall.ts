import type { Loader } from "./extension.ts";

export const recall: Loader = () => undefined;
