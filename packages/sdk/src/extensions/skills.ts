import type { Loader } from "./extension.ts";

export const skills: Loader = () => undefined;
