/** From the least permissive to the most. */
export const MODES = ["read-only", "strict", "normal", "auto", "yolo"] as const;
export type Mode = (typeof MODES)[number];

/** `guarded` is whatever reaches outside the workspace, touches secrets, or cannot be told in advance. */
export type Risk = "read" | "write" | "run" | "guarded";

export const RULINGS: Record<Mode, Record<Risk, "yes" | "ask" | "no">> = {
  "read-only": { read: "yes", write: "no", run: "no", guarded: "no" },
  strict: { read: "yes", write: "ask", run: "ask", guarded: "ask" },
  normal: { read: "yes", write: "yes", run: "ask", guarded: "ask" },
  auto: { read: "yes", write: "yes", run: "yes", guarded: "ask" },
  yolo: { read: "yes", write: "yes", run: "yes", guarded: "yes" },
};
