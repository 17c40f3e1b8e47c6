// What a cluster's client and its workers are built on. It is an entry of its own, so that a session does not load it.
export type { Cluster, GoalCluster } from "./cluster.ts";
export { type Shift, Station, type StationOptions } from "./station.ts";
