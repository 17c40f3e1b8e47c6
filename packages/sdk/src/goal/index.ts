// What a cluster's client and its workers are built on. It is an entry of its own, so that a session does not load it.
export type { Cluster } from "./cluster.ts";
export { ClusterWorker, type ClusterWorkerOptions, type JobContext } from "./cluster-worker.ts";
