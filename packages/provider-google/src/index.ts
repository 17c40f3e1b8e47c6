import { defineProvider } from "@pi2/ai";
import { GoogleModel } from "./model.ts";
import { PROFILES } from "./profiles.ts";

export default defineProvider({ profiles: PROFILES, createModel: (settings) => new GoogleModel(settings) });
