// The page's policy lets no string be parsed as markup, and Lit would parse its templates with innerHTML. In the app,
// build.ts has it call this instead. It only ever gets the fixed parts of a template, never a value.
import { decodeHTMLStrict } from "entities/decode";

const SVG = "http://www.w3.org/2000/svg";
const VOID = /^(area|br|col|hr|img|input|link|meta|source|track|wbr)$/;
const PIECE = /<!--([\s\S]*?)-->|<(\?[^>]*)>|<\/([^>]+)>|<([a-z][\w-]*)((?:"[^"]*"|'[^']*'|[^>"'])*)>|(<?[^<]*)/gi;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

/** Unlike a browser, it infers nothing: a template must close each tag that is not void. */
export function fillTemplate({ content }: HTMLTemplateElement, markup: string): void {
  const { ownerDocument } = content;
  let parent: ParentNode = content;
  for (const [, comment, marker, closed, opened, attributes = "", text] of markup.matchAll(PIECE)) {
    if (opened) {
      const isSvg: boolean = opened === "svg" || (parent instanceof Element && parent.namespaceURI === SVG);
      const element: Element = isSvg ? ownerDocument.createElementNS(SVG, opened) : ownerDocument.createElement(opened);
      for (const [, name = "", double, single, bare] of attributes.matchAll(ATTRIBUTE)) {
        // `@click`, `.value` and `?open` are no valid names. Lit knows a binding by its place and its suffix.
        const valid = name.replace(/^[@.?]/, (sign) => `_${sign.charCodeAt(0)}`);
        element.setAttribute(valid, decodeHTMLStrict(double ?? single ?? bare ?? ""));
      }
      parent.append(element);
      if (!VOID.test(opened) && !attributes.endsWith("/")) parent = element;
    } else if (closed) {
      if (!(parent instanceof Element) || parent.localName !== closed.trim())
        throw new Error(`A template closes <${closed}>, which is not open: ${markup}`);
      parent = parent.parentNode ?? content;
    } else if (text) {
      parent.append(decodeHTMLStrict(text));
    } else if (text === undefined) {
      parent.append(ownerDocument.createComment(comment ?? marker ?? ""));
    }
  }
}
