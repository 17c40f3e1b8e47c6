// Formats in which a setting is a stretch of text.
import type { Span } from "../../matches.ts";
import { withLineEndingsOf } from "../line-endings.ts";
import type { Format } from "./formats.ts";

/** `appendable`: a setting that was deleted works again at the end of the file. */
export function spanFormat(find: (text: string) => Span[], appendable = true): Format {
  return {
    read(text) {
      const settings = new Map<string, string>();
      // A second definition overrides the first, so all of them together are the setting.
      for (const span of find(text)) settings.set(span.key, `${settings.get(span.key) ?? ""}${span.text.trim()}\n`);
      return settings;
    },
    revert(text, original, keys) {
      const wanted = find(withLineEndingsOf(text, original)).filter(({ key }) => keys.includes(key));
      let result = "";
      let at = 0;
      for (const span of find(text).filter(({ key }) => keys.includes(key))) {
        const index = wanted.findIndex(({ key }) => key === span.key);
        result += text.slice(at, span.start) + (index < 0 ? "" : wanted.splice(index, 1)[0]?.text);
        at = span.start + span.text.length;
      }
      if (wanted.length > 0 && !appendable) return original;
      const newline = withLineEndingsOf(text, "\n");
      return result + text.slice(at) + wanted.map((span) => newline + span.text + newline).join("");
    },
  };
}
