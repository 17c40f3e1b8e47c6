import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, type JsonObject, withoutRootUnion } from "@pi2/ai";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"] as const;
export type JsonType = (typeof TYPES)[number];

/** A property. Without a name, it stands for any property. */
export interface Field {
  name?: string;
  schema: Schema;
}

/**
 * A JSON Schema, read for its shape. Whatever is not understood allows more, never less:
 * bounds, patterns and the like are checked when the call comes back.
 */
export class Schema {
  readonly node: JsonObject;
  readonly #root: JsonObject;

  static ofTool(parameters: object): Schema {
    const root = parameters as JsonObject;
    return new Schema(withoutRootUnion(resolve(root, root)), root);
  }

  constructor(node: Json | undefined, root: JsonObject) {
    this.node = resolve(node, root);
    this.#root = root;
  }

  /** The only values that it takes, if it lists them. */
  choices(): Json[] | undefined {
    const lists = this.branches().map(({ node }) => (node.const === undefined ? node.enum : [node.const]));
    const values = lists.every((list) => Array.isArray(list)) ? lists.flat() : [];
    return values.length > 0 ? values : undefined;
  }

  /** The alternatives of a union, with inner unions spread out; else itself. */
  branches(seen = new Set<JsonObject>()): Schema[] {
    const { anyOf, oneOf, properties } = this.node;
    const union = anyOf ?? oneOf;
    // Beside properties, a union only says which of them go together.
    if (!Array.isArray(union) || union.length === 0 || properties) return [this];
    if (seen.has(this.node)) return [this.#child({})];
    seen.add(this.node);
    return union.flatMap((branch) => this.#child(branch).branches(seen));
  }

  types(): Set<JsonType> {
    const types = this.branches().flatMap((branch) => {
      const { type, nullable, properties } = branch.node;
      const named = [type ?? (properties && "object")].flat();
      const known = branch.choices()?.map(typeOf) ?? TYPES.filter((name) => named.includes(name));
      return known.length === 0 ? TYPES : nullable ? [...known, "null" as const] : known;
    });
    return new Set(types);
  }

  /** Judged by its choices, or else by type alone. */
  takes(value: Json): boolean {
    const listed = this.choices()?.some((choice) => isDeepStrictEqual(choice, value));
    const types = this.types();
    return listed ?? (types.has(typeOf(value)) || (types.has("integer") && Number.isInteger(value)));
  }

  items(): Schema {
    return this.#child(this.node.prefixItems ? {} : this.node.items);
  }

  property(name: string): Schema {
    const { properties, additionalProperties, patternProperties } = this.node;
    if (isJsonObject(properties) && Object.hasOwn(properties, name)) return this.#child(properties[name]);
    return this.#child(patternProperties ? {} : additionalProperties);
  }

  /** `most` bounds how many optional ones are written. Names that are not listed are offered only where invited. */
  fields(): { required: Field[]; optional: Field[]; most: number } {
    const { properties, required, additionalProperties: others, patternProperties: patterned } = this.node;
    const listed = isJsonObject(properties) ? Object.keys(properties) : [];
    const needed = new Set(Array.isArray(required) ? required.map(String) : []);
    const field = (name: string): Field => ({ name, schema: this.property(name) });
    const names = [...new Set([...listed, ...needed])];
    const optional = names.filter((name) => !needed.has(name)).map(field);
    const open = patterned || others || this.node.allOf || (listed.length === 0 && others !== false);
    if (open) optional.push({ schema: this.#child(patterned ? {} : others) });
    const most = open ? Number.POSITIVE_INFINITY : optional.length;
    return { required: names.filter((name) => needed.has(name)).map(field), optional, most };
  }

  #child(node: Json | undefined): Schema {
    return new Schema(node, this.#root);
  }
}

/** Follows `$ref`s within the document. One that leads nowhere allows anything. */
function resolve(node: Json | undefined, root: JsonObject, seen: Json[] = []): JsonObject {
  if (!isJsonObject(node) || seen.includes(node)) return {};
  const { $ref, allOf, properties } = node;
  if (Array.isArray(allOf) && allOf.length === 1 && !properties) return resolve(allOf[0], root, [...seen, node]);
  if (typeof $ref !== "string") return node;
  const [document, ...path] = $ref.split("/");
  let target: Json | undefined = document === "#" ? root : undefined;
  for (const key of path) target = (target as JsonObject | undefined)?.[key.replace(/~1/g, "/").replace(/~0/g, "~")];
  return resolve(target, root, [...seen, node]);
}

function typeOf(value: Json): JsonType {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);
}
