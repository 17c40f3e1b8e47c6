import { deepseekRules, deepseekThinks } from "../deepseek-rules.ts";
import { type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { gptVersion, modelRules, OPENAI_HOSTS, reasons, unsupportedEffort } from "../openai-rules.ts";
import { each, only, type Rules } from "../rule.ts";
import { digest } from "../signer.ts";
import { callsOf, eachCall, eachMessage, partsOf } from "./request.ts";

const COMMON_FIELDS = `model messages stream tools tool_choice parallel_tool_calls max_tokens temperature top_p stop n
  presence_penalty frequency_penalty response_format prediction metadata reasoning_effort prompt_cache_key`;
const OPENAI_FIELDS = `${COMMON_FIELDS} audio function_call functions logit_bias logprobs max_completion_tokens
  modalities moderation prompt_cache_options prompt_cache_retention safety_identifier seed service_tier store
  stream_options top_logprobs user verbosity web_search_options`.split(/\s+/);
const MISTRAL_FIELDS = `${COMMON_FIELDS} random_seed prompt_mode safe_prompt`.split(/\s+/);
const MISTRAL_MESSAGE_FIELDS = ["role", "content", "tool_calls", "tool_call_id", "name", "prefix"];

// From the catalog of @earendil-works/pi-ai 1.11.
const MISTRAL_EFFORTS: [RegExp, string[]][] = [
  [/^(codestral|ministral)/, []],
  [/^mistral-large-(4|latest)/, ["low", "medium", "high"]],
  [/^(mistral-5|zai-glm)/, ["low", "high", "max"]],
];

const effortOf = (body: Json) => body.reasoning_effort;
const signsCalls = (model: string) => !/^gemini-[12]\b/.test(model);
const thoughtSignature = (call?: Json) => object(object(call?.extra_content).google).thought_signature;

export const SERVICE_RULES: Rules = {
  ...modelRules("reasoning_effort", effortOf),
  openaiField: {
    only: ["openai", "azure"],
    code: "unknown_parameter",
    check: ({ body }) => {
      const key = unknownKey(body, OPENAI_FIELDS);
      return key && `Unknown parameter: '${key}'.`;
    },
  },
  ...only(OPENAI_HOSTS, {
    maxTokens: {
      code: "unsupported_parameter",
      check: ({ body, model }) =>
        reasons(model) &&
        body.max_tokens != null &&
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    },
    stop: {
      code: "unsupported_parameter",
      check: ({ body, model }) =>
        reasons(model) && body.stop != null && "Unsupported parameter: 'stop' is not supported with this model.",
    },
    toolsWithReasoning: ({ body, model }) => {
      const version = gptVersion(model);
      const effort = effortOf(body) ?? (version >= 5.6 ? "medium" : "none");
      return (
        version >= 5.4 &&
        body.tools !== undefined &&
        effort !== "none" &&
        `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. Please use /v1/responses instead.`
      );
    },
  }),

  ...deepseekRules(effortOf),
  deepseekReplay: {
    only: ["deepseek"],
    check: ({ body }) =>
      deepseekThinks(body) &&
      objects(body.messages).some((message) => message.tool_calls && typeof message.reasoning_content !== "string") &&
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
  },

  ...only(["gemini"], {
    geminiMissingSignature: ({ body, model }) =>
      signsCalls(model) &&
      each(
        objects(body.messages),
        (message, index) =>
          callsOf(message).length > 0 &&
          !thoughtSignature(callsOf(message)[0]) &&
          `Function call is missing a thought_signature in functionCall parts, position ${index + 1}.`,
      ),
    geminiSignature: eachCall((call, _, { model, signer }) => {
      const signature = thoughtSignature(call);
      if (oneOf(signature, [undefined, "skip_thought_signature_validator"])) return false;
      return signer.open(signature)?.model !== model && "Corrupted thought signature.";
    }),
    geminiThinkingOff: ({ body, model }) =>
      signsCalls(model) && effortOf(body) === "none" && "Budget 0 is invalid. This model only works in thinking mode.",
  }),

  ...only(["mistral"], {
    mistralField: {
      status: 422,
      check: ({ body }) => {
        const key =
          unknownKey(body, MISTRAL_FIELDS) ??
          each(objects(body.messages), (message) => unknownKey(message, MISTRAL_MESSAGE_FIELDS));
        return key && `${key}: Extra inputs are not permitted`;
      },
    },
    mistralCallId: eachCall(
      ({ id }) =>
        !/^[a-zA-Z0-9]{9}$/.test(string(id)) && `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`,
    ),
    mistralUserAfterTool: ({ body }) =>
      objects(body.messages).some(({ role }, index, all) => role === "user" && all[index - 1]?.role === "tool") &&
      "Unexpected role 'user' after role 'tool'",
    mistralLastRole: ({ body }) => {
      const { role, prefix } = object(objects(body.messages).at(-1));
      return (
        !oneOf(role, ["user", "tool"]) &&
        prefix !== true &&
        `Expected last role User or Tool (or Assistant with prefix True) for serving but got ${role}`
      );
    },
    mistralEffort: ({ body, model }) =>
      unsupportedEffort(
        "reasoning_effort",
        effortOf(body),
        MISTRAL_EFFORTS.find(([id]) => id.test(model))?.[1] ?? ["none", "high"],
      ),
    mistralThinking: {
      status: 422,
      check: eachMessage(
        (message, path) =>
          partsOf(message).some(({ type, thinking }) => type === "thinking" && !Array.isArray(thinking)) &&
          `${path}.content.thinking: Input should be a valid list`,
      ),
    },
  }),

  // Kimi's guide to Claude Code quotes this refusal.
  kimiThinkingOff: {
    only: ["kimi"],
    check: ({ body, model }) =>
      /k2\.7-code|k3|kimi-for-coding/.test(model) &&
      object(body.thinking).type === "disabled" &&
      "invalid thinking: only type=enabled is allowed for this model",
  },
  // ollama/ollama, server/routes.go
  ollamaThinking: {
    only: ["ollama"],
    check: ({ body, model }) =>
      /^(llama|gemma[23]|qwen2|qwen3-coder)/.test(model) &&
      !oneOf(effortOf(body), [undefined, "none"]) &&
      `"${model}" does not support thinking`,
  },
  // Qwen 3.8's chat template raises this, and llama.cpp answers 500 for whatever a template raises.
  templateEffort: {
    only: ["llamacpp", "llamacpp-router"],
    status: 500,
    check: ({ body, model }) => {
      const effort = object(body.chat_template_kwargs).reasoning_effort;
      return (
        /qwen3\.8/i.test(model) &&
        !oneOf(effort, [undefined, "low", "medium", "xhigh"]) &&
        `Jinja Exception: Unexpected reasoning effort ${effort}. Supported types are xhigh (default), medium, and low.`
      );
    },
  },

  ...only(["openrouter"], {
    openrouterMissingDetails: ({ body, model, reasoningOf }) => {
      // Only the turn in progress needs its reasoning.
      const messages = objects(body.messages);
      return each(
        messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1),
        (message) =>
          callsOf(message).some(({ id }) => reasoningOf.has(`${model} ${id}`)) &&
          objects(message.reasoning_details).length === 0 &&
          "The reasoning_details of a message with tool calls must be passed back unchanged.",
      );
    },
    openrouterDetails: eachMessage((message, path, { signer }) => {
      // The streamed pieces may come back as they were, or joined.
      const details = objects(message.reasoning_details);
      const text = digest(details.map((detail) => string(detail.text)).join(""));
      const tokens = details.flatMap((detail) => detail.signature || detail.data || []);
      const intact = tokens.every((token) => {
        const facts = signer.open(token);
        return facts?.text === text && facts.tokens === tokens.length;
      });
      return (
        details.length > 0 && !(intact && tokens.length > 0) && `${path}: Invalid \`signature\` in \`thinking\` block`
      );
    }),
  }),
};
