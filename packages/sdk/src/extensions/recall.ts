import { recallTool } from "@pi2/agent-core";
import { sessionFolder } from "../project-sessions.ts";
import type { Loader } from "./extension.ts";

export const recall: Loader = ({ setup }) => {
  if (!setup.config.memory?.recall) return undefined;
  return {
    tools: (runtime) => [
      recallTool({
        async search(query, options) {
          const { sessionRetriever } = await import("@pi2/session/recall");
          const except = (runtime.owner ?? runtime).journal.id;
          return sessionRetriever(sessionFolder(setup), setup.places.root, { except }).search(query, options);
        },
      }),
    ],
  };
};
