export type * from "./schedules/types.ts";
export type * from "./slack/types.ts";
