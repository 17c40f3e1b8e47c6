import type { Loader } from "./extension.ts";

export const afterEdit: Loader = async ({ setup }) => {
  if (!setup.config.afterEdit) return undefined;
  const { afterEditHook } = await import("./after-edit-hook.ts");
  return { hooks: (runtime) => [afterEditHook(runtime)] };
};
