import { isImage } from "../images.ts";
import { isObject, type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { each, type Rules } from "../rule.ts";
import { digest } from "../signer.ts";
import type { Exchange } from "../wire.ts";
import { eachPart, eachTurn, geminiVersion, partsWith, turnAt, unknownName } from "./request.ts";

const DATA_FIELDS = ["text", "inlineData", "fileData", "functionCall", "functionResponse"];
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp"];

const functionOf = (part: Json) => object(part.functionCall ?? part.functionResponse);
const imagesOf = (part: Json) =>
  [part, ...objects(object(part.functionResponse).parts)].map(({ inlineData }) => inlineData).filter(isObject);

export const CONTENT_RULES: Rules = {
  contents: ({ body }) => objects(body.contents).length === 0 && "contents is not specified",
  role: eachTurn(({ role }) => !oneOf(role, ["user", "model"]) && "Please use a valid role: user, model."),
  emptyTurn: eachTurn(
    ({ parts }, index) => objects(parts).length === 0 && `contents[${index}].parts must not be empty.`,
  ),
  partField: eachPart((part, path) =>
    unknownName(unknownKey(part, [...DATA_FIELDS, "thought", "thoughtSignature"]), path),
  ),
  emptyPart: eachPart(
    (part, path) =>
      DATA_FIELDS.filter((field) => part[field]).length !== 1 &&
      !(part.text === "" && part.thoughtSignature) &&
      `${path}.data: required oneof field 'data' must have one initialized field`,
  ),
  callId: {
    only: ["vertex"],
    check: eachPart((part, path) => "id" in functionOf(part) && unknownName("id", path)),
  },
  imageType: eachPart((part) =>
    each(imagesOf(part), ({ mimeType }) => !oneOf(mimeType, IMAGE_TYPES) && `Unsupported MIME type: ${mimeType}`),
  ),
  image: eachPart((part) =>
    each(
      imagesOf(part),
      ({ mimeType, data }) => !isImage(string(mimeType), string(data)) && "Unable to process input image.",
    ),
  ),
  imageInResult: eachPart(
    (part, _, { model }) =>
      !(geminiVersion(model) >= 3) &&
      "parts" in object(part.functionResponse) &&
      "Multimodal function responses are not supported for this model.",
  ),
  callOrder: eachTurn(
    (turn, index, { body }) =>
      partsWith(turn, "functionCall").length > 0 &&
      turnAt(body, index - 1)?.role !== "user" &&
      "Please ensure that function call turn comes immediately after a user turn or after a function response turn.",
  ),
  orphanResult: eachTurn(
    (turn, index, { body }) =>
      partsWith(turn, "functionResponse").length > 0 &&
      partsWith(turnAt(body, index - 1), "functionCall").length === 0 &&
      "Please ensure that function response turn comes immediately after a function call turn.",
  ),
  resultCount: eachTurn((turn, index, { body }) => {
    const calls = partsWith(turn, "functionCall").length;
    const next = turnAt(body, index + 1);
    return (
      calls > 0 &&
      (partsWith(next, "functionResponse").length !== calls || objects(next?.parts).length !== calls) &&
      "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn."
    );
  }),
  resultName: eachTurn((turn, index, { body }) => {
    const calls = partsWith(turnAt(body, index - 1), "functionCall").map(functionOf);
    return each(
      partsWith(turn, "functionResponse").map(functionOf),
      ({ id, name }, at) =>
        (!name || name !== calls[at]?.name || id !== calls[at]?.id) &&
        `contents[${index}].parts[${at}].function_response: The name and id must be those of the call.`,
    );
  }),
  resultShape: eachPart(
    (part, path) =>
      part.functionResponse !== undefined &&
      !isObject(functionOf(part).response) &&
      `Invalid value at '${path}.function_response.response' (type.googleapis.com/google.protobuf.Struct)`,
  ),
  lastRole: ({ body }) =>
    objects(body.contents).at(-1)?.role !== "user" && "Requests ending with a model turn are not supported.",
};

const UNSIGNED = "skip_thought_signature_validator";

/** The data that a signature records about its part. */
const carrier = ({ functionCall, text }: Json) => (functionCall ? "call" : `text ${digest(string(text))}`);

export const signed = (part: Json, { model, signer }: Exchange): Json => ({
  ...part,
  thoughtSignature: signer.seal({ model, on: carrier(part) }),
});

export const SIGNATURE_RULES: Rules = {
  missingSignature: eachTurn((turn, index, { model }) => {
    const [first] = partsWith(turn, "functionCall");
    return (
      geminiVersion(model) >= 3 &&
      first &&
      !first.thoughtSignature &&
      `Function call is missing a thought_signature in functionCall parts, position ${index + 1}.`
    );
  }),
  signature: eachPart((part, _, { model, signer }) => {
    if (part.thoughtSignature === undefined || part.thoughtSignature === UNSIGNED) return false;
    const issued = signer.open(part.thoughtSignature);
    return (issued?.model !== model || issued.on !== carrier(part)) && "Corrupted thought signature.";
  }),
};
