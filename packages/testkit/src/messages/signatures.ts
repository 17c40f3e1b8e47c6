import { createHash } from "node:crypto";
import { type Json, object, objects, string } from "../json.ts";
import { each, only, type Rules } from "../rule.ts";
import { digest } from "../signer.ts";
import type { Exchange } from "../wire.ts";
import { ANTHROPIC_HOSTS, blocksOf, claude, isThinking, preamble, promptPart } from "./request.ts";

/** Where a thinking block stands. A signature records this when it is issued, and a replay must agree. */
interface BlockPosition {
  /** A digest of the system prompt, the tools and the earlier messages, without their thinking. */
  prefix: string;
  /** A digest of the signature before this one, or "" for the first. */
  previous: string;
  /** Its position among the thinking blocks of its message, as "1/2". */
  slot: string;
}

interface Replayed extends BlockPosition {
  block: Json;
  path: string;
  inLatest: boolean;
}

const tokenOf = (block: Json) => string(block.signature ?? block.data);

/** The thinking blocks of a request, and the place where the reply's would go. */
function survey(body: Json): { replayed: Replayed[]; prefix: string; previous: string } {
  const messages = objects(body.messages);
  const latest = messages.findLastIndex(({ role }) => role === "assistant");
  const hash = createHash("sha256").update(preamble(body));
  const replayed: Replayed[] = [];
  let previous = "";
  for (const [index, { role, content }] of messages.entries()) {
    const blocks = blocksOf(content);
    const thoughts = blocks.filter(isThinking);
    for (const [at, block] of thoughts.entries()) {
      const place = { prefix: hash.copy().digest("base64"), previous, slot: `${at + 1}/${thoughts.length}` };
      const path = `messages.${index}.content.${blocks.indexOf(block)}`;
      replayed.push({ ...place, block, path, inLatest: index === latest });
      previous = digest(tokenOf(block));
    }
    for (const block of blocks) if (!isThinking(block)) hash.update(promptPart(role, block));
  }
  return { replayed, prefix: hash.digest("base64"), previous };
}

/** Signs the thinking blocks of a reply. Redacted thinking has no text. */
export function sign(texts: string[], { body, signer }: Exchange): string[] {
  if (texts.length === 0) return [];
  let { prefix, previous } = survey(body);
  return texts.map((text, at) => {
    const token = signer.seal({ prefix, previous, slot: `${at + 1}/${texts.length}`, text: digest(text) });
    previous = digest(token);
    return token;
  });
}

const invalid = ({ block, path }: Replayed) =>
  `${path}: Invalid \`${block.type === "thinking" ? "signature" : "data"}\` in \`${block.type}\` block`;

export const SIGNATURE_RULES: Rules = {
  ...only(ANTHROPIC_HOSTS, {
    signature: ({ body, signer }) =>
      each(survey(body).replayed, (thought) => !signer.open(tokenOf(thought.block)) && invalid(thought)),
    modifiedThinking: ({ body, signer }) =>
      each(survey(body).replayed, (thought) => {
        const issued = object(signer.open(tokenOf(thought.block)));
        const edited = issued.text !== digest(string(thought.block.thinking));
        if (!thought.inLatest) return edited && invalid(thought);
        return (
          (edited || issued.slot !== thought.slot) &&
          `${thought.path}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified. These blocks must remain as they were in the original response.`
        );
      }),
    binding: ({ body, model, signer }) =>
      claude(model).bindsThinking &&
      object(object(body.thinking).block_binding).prefix_mismatch_behavior !== "drop_block" &&
      each(survey(body).replayed, (thought) => {
        const issued = object(signer.open(tokenOf(thought.block)));
        // Whatever came before the first block that is left was removed from the front, which is allowed.
        const gap = thought.previous !== "" && issued.previous !== thought.previous;
        return (
          (gap || issued.prefix !== thought.prefix) &&
          `${invalid(thought)}. The block is bound to a different conversation.`
        );
      }),
  }),
};
