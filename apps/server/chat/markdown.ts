import type { MarkedToken, Token, Tokens } from "marked";
import { diffView } from "./diff.ts";
import { button, type Child, h, visible } from "./dom.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

/** From a token straight to nodes: HTML stays text, an image is never fetched, and a link leads only to the web. */
export function blockNodes(block: Token): Node[] {
  try {
    return [...h("div", "", nodeOf(block)).childNodes];
  } catch {
    // Nested deeper than the stack.
    return [h("p", "literal", block.raw)];
  }
}

function codeBlock(code: string, language = ""): HTMLElement {
  const text = visible(code);
  const copy = button("quiet", "Copy", async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy"), 1500);
  });
  // A page that is served over plain HTTP from another machine has no clipboard.
  const caption = h("figcaption", "", h("span", "", language), isSecureContext && copy);
  return h("figure", "code", caption, language === "diff" ? diffView(code) : h("pre", "", h("code", "", text)));
}

const nodesOf = (tokens: Token[] = []) => tokens.map(nodeOf);

function nodeOf(given: Token): Child {
  const token = given as MarkedToken;
  switch (token.type) {
    case "space":
    case "def":
      return undefined;
    case "text":
      return token.tokens ? h("span", "", ...nodesOf(token.tokens)) : withoutEntities(token.text);
    case "escape":
      return token.text;
    case "paragraph":
      return h("p", "", ...nodesOf(token.tokens));
    case "heading":
      return h((["h2", "h3", "h4"] as const)[token.depth - 1] ?? "h5", "", ...nodesOf(token.tokens));
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, "", ...nodesOf(token.tokens));
    case "br":
    case "hr":
      return h(token.type, "");
    case "codespan":
      return h("code", "", visible(token.text));
    case "code":
      return codeBlock(token.text, token.lang?.split(/\s/)[0]);
    case "list":
      return token.ordered
        ? h("ol", { start: Number(token.start) }, ...nodesOf(token.items))
        : h("ul", "", ...nodesOf(token.items));
    case "list_item":
      return h("li", token.task ? "task" : "", ...nodesOf(token.tokens));
    case "checkbox":
      return h("input", { type: "checkbox", checked: token.checked, disabled: true });
    case "table":
      return tableOf(token);
    case "link":
      return linkTo(token.href, nodesOf(token.tokens));
    case "image":
      return linkTo(token.href, [`Image: ${token.text || token.href}`]);
    case "html":
      return h(token.block ? "p" : "span", "literal", token.raw);
    default:
      return given.raw;
  }
}

function linkTo(href: string, children: Child[]): HTMLElement {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return h("span", { title: href }, ...children);
  return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

function tableOf({ header, rows }: Tokens.Table): HTMLElement {
  const row = (tag: "th" | "td", cells: Tokens.TableCell[]) =>
    h("tr", "", ...cells.map(({ align, tokens }) => h(tag, align ?? "", ...nodesOf(tokens))));
  const body = h("tbody", "", ...rows.map((cells) => row("td", cells)));
  return h("div", "table", h("table", "", h("thead", "", row("th", header)), body));
}

function withoutEntities(text: string): string {
  return text.replace(/&(?:(amp|lt|gt|quot|apos|nbsp)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g, (_, name?: string, code = "") =>
    name ? (ENTITIES[name] ?? "") : String.fromCodePoint(Number(`0${code}`)),
  );
}
