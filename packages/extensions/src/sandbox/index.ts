export type { Sandbox } from "./guest.ts";
