// Goals on several machines that share a git remote. The application gets the jobs to those machines.
export { goalEnd } from "../events.ts";
export { Status } from "../status.ts";
export { clearRemote, collectGoal, sendGoal, workflowOf } from "./client.ts";
export { RemoteJobs } from "./jobs.ts";
export { Mirror } from "./mirror.ts";
export { RemoteError } from "./repository.ts";
