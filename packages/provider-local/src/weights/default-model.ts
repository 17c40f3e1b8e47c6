import type { HubFile } from "./hub.ts";

/** Pinned, so that its size is known without asking anyone, and every user gets the same bytes. */
export const DEFAULT_FILE: HubFile = {
  repo: "unsloth/Qwen3.5-9B-GGUF",
  revision: "3885219b6810b007914f3a7950a8d1b469d598a5",
  name: "Qwen3.5-9B-Q4_K_M.gguf",
  size: 5_680_522_464,
  sha256: "03b74727a860a56338e042c4420bb3f04b2fec5734175f4cb9fa853daf52b7e8",
};

export const DEFAULT_MODEL = "unsloth/Qwen3.5-9B-GGUF:Q4_K_M";
