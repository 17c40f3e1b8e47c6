import { type Json, string } from "../json.ts";
import type { Rules } from "../rule.ts";
import { digest } from "../signer.ts";
import type { Exchange } from "../wire.ts";
import { eachPart, eachTurn, geminiVersion, partsWith } from "./request.ts";

const UNSIGNED = "skip_thought_signature_validator";

/** The data that a signature records about its part. */
const carrier = ({ functionCall, text }: Json) => (functionCall ? "call" : `text ${digest(string(text))}`);

export const signed = (part: Json, { model, signer }: Exchange): Json => ({
  ...part,
  thoughtSignature: signer.seal({ model, on: carrier(part) }),
});

export const SIGNATURE_RULES: Rules = {
  missingSignature: {
    check: ({ body, model }) =>
      geminiVersion(model) >= 3 &&
      eachTurn(body, (turn, index) => {
        const [first] = partsWith(turn, "functionCall");
        return (
          first &&
          !first.thoughtSignature &&
          `Function call is missing a thought_signature in functionCall parts, position ${index + 1}.`
        );
      }),
  },
  signature: {
    check: ({ body, model, signer }) =>
      eachPart(body, (part) => {
        if (part.thoughtSignature === undefined || part.thoughtSignature === UNSIGNED) return false;
        const issued = signer.open(part.thoughtSignature);
        return (issued?.model !== model || issued.on !== carrier(part)) && "Corrupted thought signature.";
      }),
  },
};
