export type Entry = { type: "custom" };
