import { parseSync, Visitor } from "vite";

/** What these built-in types mean without the flag. A declaration in the file takes their place. */
const BUILT_IN = {
  Partial: "{ [K in keyof T]?: T[K] | undefined }",
  Required: "{ [K in keyof T]-?: {} extends Pick<T, K> ? Exclude<T[K], undefined> : T[K] }",
};

/**
 * Our optional properties take `undefined`, as in `{ apiKey: process.env.KEY }`. Under `exactOptionalPropertyTypes`,
 * which `tsc --init` turns on, they do so only if their declarations say it.
 */
export function allowUndefined(declarations) {
  const insertions = [];
  const widen = (optional, type) => {
    if (optional !== true || !type) return;
    const [open, close] = /Function|Constructor|Conditional/.test(type.type) ? "()" : ["", ""];
    insertions.push([type.start, open], [type.end, `${close} | undefined`]);
  };
  const property = ({ optional, typeAnnotation }) => widen(optional, typeAnnotation?.typeAnnotation);
  const mapped = ({ optional, typeAnnotation }) => widen(optional, typeAnnotation);
  const visitor = new Visitor({ TSPropertySignature: property, PropertyDefinition: property, TSMappedType: mapped });
  visitor.visit(parseSync("module.d.ts", declarations).program);

  const widened = insertions
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), declarations);
  const used = Object.entries(BUILT_IN).filter(([name]) => new RegExp(`\\b${name}<`).test(widened));
  // Without `export {}`, they would be exported.
  return widened + used.map(([name, type]) => `type ${name}<T> = ${type};\nexport {};\n`).join("");
}
