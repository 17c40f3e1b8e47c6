import { isImage } from "../images.ts";
import { isObject, type Json, object, objects, oneOf, string, unknownKey } from "../json.ts";
import { each, type Rules } from "../rule.ts";
import { eachPart, eachTurn, geminiVersion, partsWith, unknownName } from "./request.ts";

const DATA_FIELDS = ["text", "inlineData", "fileData", "functionCall", "functionResponse"];
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp"];

const functionOf = (part: Json) => object(part.functionCall ?? part.functionResponse);
const imagesOf = (part: Json) =>
  [part, ...objects(object(part.functionResponse).parts)].map(({ inlineData }) => inlineData).filter(isObject);

export const CONTENT_RULES: Rules = {
  contents: { check: ({ body }) => objects(body.contents).length === 0 && "contents is not specified" },
  role: {
    check: ({ body }) =>
      eachTurn(body, ({ role }) => !oneOf(role, ["user", "model"]) && "Please use a valid role: user, model."),
  },
  emptyTurn: {
    check: ({ body }) =>
      eachTurn(
        body,
        ({ parts }, index) => objects(parts).length === 0 && `contents[${index}].parts must not be empty.`,
      ),
  },
  partField: {
    check: ({ body }) =>
      eachPart(body, (part, path) =>
        unknownName(unknownKey(part, [...DATA_FIELDS, "thought", "thoughtSignature"]), path),
      ),
  },
  emptyPart: {
    check: ({ body }) =>
      eachPart(
        body,
        (part, path) =>
          DATA_FIELDS.filter((field) => part[field]).length !== 1 &&
          !(part.text === "" && part.thoughtSignature) &&
          `${path}.data: required oneof field 'data' must have one initialized field`,
      ),
  },
  callId: {
    only: ["vertex"],
    check: ({ body }) => eachPart(body, (part, path) => "id" in functionOf(part) && unknownName("id", path)),
  },
  imageType: {
    check: ({ body }) =>
      eachPart(body, (part) =>
        each(imagesOf(part), ({ mimeType }) => !oneOf(mimeType, IMAGE_TYPES) && `Unsupported MIME type: ${mimeType}`),
      ),
  },
  image: {
    check: ({ body }) =>
      eachPart(body, (part) =>
        each(
          imagesOf(part),
          ({ mimeType, data }) => !isImage(string(mimeType), string(data)) && "Unable to process input image.",
        ),
      ),
  },
  imageInResult: {
    check: ({ body, model }) =>
      !(geminiVersion(model) >= 3) &&
      eachPart(
        body,
        (part) =>
          "parts" in object(part.functionResponse) && "Multimodal function responses are not supported for this model.",
      ),
  },
  callOrder: {
    check: ({ body }) =>
      eachTurn(
        body,
        (turn, index, all) =>
          partsWith(turn, "functionCall").length > 0 &&
          all[index - 1]?.role !== "user" &&
          "Please ensure that function call turn comes immediately after a user turn or after a function response turn.",
      ),
  },
  orphanResult: {
    check: ({ body }) =>
      eachTurn(
        body,
        (turn, index, all) =>
          partsWith(turn, "functionResponse").length > 0 &&
          partsWith(all[index - 1], "functionCall").length === 0 &&
          "Please ensure that function response turn comes immediately after a function call turn.",
      ),
  },
  resultCount: {
    check: ({ body }) =>
      eachTurn(body, (turn, index, all) => {
        const calls = partsWith(turn, "functionCall").length;
        const next = all[index + 1];
        return (
          calls > 0 &&
          (partsWith(next, "functionResponse").length !== calls || objects(next?.parts).length !== calls) &&
          "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn."
        );
      }),
  },
  resultName: {
    check: ({ body }) =>
      eachTurn(body, (turn, index, all) => {
        const calls = partsWith(all[index - 1], "functionCall").map(functionOf);
        return each(
          partsWith(turn, "functionResponse").map(functionOf),
          ({ id, name }, at) =>
            (!name || name !== calls[at]?.name || id !== calls[at]?.id) &&
            `contents[${index}].parts[${at}].function_response: The name and id must be those of the call.`,
        );
      }),
  },
  resultShape: {
    check: ({ body }) =>
      eachPart(
        body,
        (part, path) =>
          part.functionResponse !== undefined &&
          !isObject(functionOf(part).response) &&
          `Invalid value at '${path}.function_response.response' (type.googleapis.com/google.protobuf.Struct)`,
      ),
  },
  lastRole: {
    check: ({ body }) =>
      objects(body.contents).at(-1)?.role !== "user" && "Requests ending with a model turn are not supported.",
  },
};
