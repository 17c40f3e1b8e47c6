import { join } from "node:path";
import { textOf } from "./disk.ts";
import { pacedFlatMap } from "./pacer.ts";

const ATTRIBUTED_FUNCTION = /((?:#\[[^\]\n]*\]\s*){1,8})(?:pub\s+)?(?:async\s+)?fn\s+(\w+)/g;

/**
 * The Rust tests that these files declare and do not ignore. Their files cannot be protected, and cargo names none of
 * them while the crate does not compile, so this is the only record that they were there.
 */
export function inlineTestsIn(root: string, files: readonly string[]): Promise<string[]> {
  const sources = files.filter((path) => path.endsWith(".rs"));
  return pacedFlatMap(sources, (path) => {
    const code = textOf(join(root, path)).replace(/^[ \t]*\/\/.*/gm, "");
    return [...code.matchAll(ATTRIBUTED_FUNCTION)]
      .filter(([, attributes = ""]) => /#\[(\w+::)?test\b/.test(attributes) && !attributes.includes("#[ignore"))
      .map(([, , name = ""]) => name);
  });
}
