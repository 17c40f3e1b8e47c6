import { test } from "node:test";
import { installedHost, WIRE_CASES, type WireTarget } from "@pi2/testkit";
import provider from "../src/index.js";

const host = installedHost((name) => import(name));
const target: WireTarget = {
  wire: "chat",
  createModel: (settings) => provider.createModel({ ...settings, profile: "acme", instance: "acme", host }),
};

for (const { name, run } of WIRE_CASES) test(name, () => run(target));
