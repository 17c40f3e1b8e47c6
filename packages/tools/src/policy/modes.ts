/** From the least permissive to the most. */
export const MODES = ["read-only", "strict", "normal", "auto", "yolo"] as const;
export type Mode = (typeof MODES)[number];

/**
 * `inspect` is a command that is known to be read-only. `guarded` is whatever reaches outside the workspace, destroys
 * work, touches secrets, or cannot be told in advance. `escape` is a request to leave the sandbox, which `yolo` has
 * only if the user asked for it.
 */
export type Risk = "read" | "inspect" | "write" | "run" | "guarded" | "escape";

export const RULINGS: Record<Mode, Record<Risk, "yes" | "ask" | "no">> = {
  "read-only": { read: "yes", inspect: "yes", write: "no", run: "no", guarded: "no", escape: "no" },
  strict: { read: "yes", inspect: "ask", write: "ask", run: "ask", guarded: "ask", escape: "ask" },
  normal: { read: "yes", inspect: "yes", write: "yes", run: "ask", guarded: "ask", escape: "ask" },
  auto: { read: "yes", inspect: "yes", write: "yes", run: "yes", guarded: "ask", escape: "ask" },
  yolo: { read: "yes", inspect: "yes", write: "yes", run: "yes", guarded: "yes", escape: "ask" },
};
