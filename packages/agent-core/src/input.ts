import { isJsonObject, type Json, type JsonObject } from "@pi2/ai";
import { repairValue, resolveName } from "./repair.ts";
import { schemaProblems } from "./schema.ts";
import { specsOf, type Tool } from "./tool.ts";

export function toolNamed(tools: readonly Tool[], wanted: string): Tool | undefined {
  const names = tools.map((tool) => tool.name);
  // OpenAI's models sometimes write the namespace in which they were shown the tools.
  return tools[names.indexOf(resolveName(wanted.replace(/^functions\./, ""), names) ?? "")];
}

export function findTool(tools: readonly Tool[], wanted: string): Tool {
  const tool = toolNamed(tools, wanted);
  if (tool) return tool;
  const names =
    specsOf(tools)
      .map(({ name }) => name)
      .join(", ") || "none";
  throw new Error(`There is no tool ${JSON.stringify(wanted.slice(0, 80))}. The tools are: ${names}.`);
}

/** The input, repaired where that loses nothing. Throws what was expected if it is still not valid. */
export async function checkInput(tool: Tool, input: JsonObject): Promise<JsonObject> {
  const schema = tool.parameters as JsonObject;
  const problems: string[] = [];
  // To ignore an argument, such as a `cwd`, would be to do something other than what was asked.
  const repaired = repairValue(schema, input, (path) => problems.push(`${path} is not a parameter`)) as JsonObject;
  problems.push(
    ...(await schemaProblems(schema, repaired)).map(({ path, message }) => `${path || "the input"} ${message}`),
  );
  if (problems.length === 0) return repaired;
  throw new Error(`Invalid input: ${problems.slice(0, 8).join("; ")}. Expected ${tool.name}(${signature(schema)}).`);
}

/** Such as `path: string, limit?: integer`. */
function signature({ properties, required }: JsonObject): string {
  const typeOf = (schema: Json | undefined): string => {
    if (!isJsonObject(schema)) return "any";
    if (schema.type === "array") return `${typeOf(schema.items)}[]`;
    return schema.properties ? `{${signature(schema)}}` : String(schema.type ?? "any");
  };
  return Object.entries(isJsonObject(properties) ? properties : {})
    .map(
      ([name, schema]) => `${name}${Array.isArray(required) && required.includes(name) ? "" : "?"}: ${typeOf(schema)}`,
    )
    .join(", ");
}
