import { bedrock } from "./bedrock/wire.ts";
import { chat } from "./chat/wire.ts";
import { gemini } from "./gemini/wire.ts";
import { messages } from "./messages/wire.ts";
import { responses } from "./responses/wire.ts";
import type { ScriptedWire } from "./script.ts";
import type { Wire } from "./wire.ts";

export const WIRES: Record<ScriptedWire, Wire> = { chat, messages, responses, gemini, bedrock };
