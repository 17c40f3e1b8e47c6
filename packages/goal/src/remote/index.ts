// Goals on several machines that share a git remote. How jobs get to those machines is the application's business.
export type { Jobs, Order, RunResult, RunView } from "./contract.ts";
export { RemoteError } from "./exchange.ts";
export { bringHome, sendOff } from "./home.ts";
export { RemoteJobs } from "./jobs.ts";
export { Mirror } from "./mirror.ts";
