import type { Loader } from "./extension.ts";

export const prompts: Loader = () => undefined;
