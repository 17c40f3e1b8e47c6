import type { Loader } from "./extension.ts";

export const afterEdit: Loader = () => undefined;
