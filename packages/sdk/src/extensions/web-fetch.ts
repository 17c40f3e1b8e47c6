import { webFetchTool } from "@pi2/extensions/web-fetch";
import type { Loader } from "./extension.ts";

/** A resumed session may have chosen it, which is not known yet, so only the tool's description is loaded here. */
export const webFetch: Loader = ({ setup }) => {
  const tool = webFetchTool(setup.env);
  return {
    tools: ({ choices, setup: { config } }) =>
      (choices.tools ?? config.tools)?.some((name) => name.trim().toLowerCase() === tool.name) ? [tool] : [],
  };
};
