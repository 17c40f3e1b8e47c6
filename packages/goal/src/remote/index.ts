// Goals on several machines that share a git remote. How jobs get to those machines is the application's business.
export { removeFolder } from "../git/remove-folder.ts";
export { addSpend, type Jobs, type Order, type RunResult, type RunView, type Spend } from "./contract.ts";
export { RemoteError } from "./exchange.ts";
export { bringHome, sendOff } from "./home.ts";
export { RemoteJobs } from "./jobs.ts";
export { Mirror } from "./mirror.ts";
