export type Progress =
  /** A step has begun, or something is worth knowing. */
  | { type: "step" | "warning"; text: string }
  /** How the step is going. Each takes the place of the one before. `done` and `total` are in bytes. */
  | { type: "detail"; text: string; done?: number; total?: number };

export interface Watched {
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}
