// From marked's tokens straight to templates: HTML stays text, an image is never fetched, and a link leads only to the web.
import { decodeHTMLStrict } from "entities/decode";
import { html, nothing } from "lit";
import type { MarkedToken, Token, Tokens } from "marked";
import { scrollable, visible } from "../../base/helpers.ts";
import "../diff.ts";

/** What is nested deeper is shown as it was written, since drawing it could overflow the stack. */
const MAX_DEPTH = 40;

export function drawToken(given: Token, depth = 0): unknown {
  if (depth > MAX_DEPTH) return given.raw;
  const inner = (tokens: Token[] = []) => tokens.map((token) => drawToken(token, depth + 1));
  const token = given as MarkedToken;
  switch (token.type) {
    case "space":
    case "def":
      return nothing;
    case "text":
      return token.tokens ? inner(token.tokens) : decodeHTMLStrict(token.text);
    case "escape":
      return token.text;
    case "paragraph":
      return html`<p>${inner(token.tokens)}</p>`;
    case "heading":
      return heading(token.depth, inner(token.tokens));
    case "strong":
      return html`<strong>${inner(token.tokens)}</strong>`;
    case "em":
      return html`<em>${inner(token.tokens)}</em>`;
    case "del":
      return html`<del>${inner(token.tokens)}</del>`;
    case "blockquote":
      return html`<blockquote>${inner(token.tokens)}</blockquote>`;
    case "br":
      return html`<br>`;
    case "hr":
      return html`<hr>`;
    case "codespan":
      return html`<code>${visible(token.text)}</code>`;
    case "code":
      return codeBlock(token.text, token.lang?.split(/\s/)[0]);
    case "list":
      return token.ordered
        ? html`<ol start=${token.start}>${inner(token.items)}</ol>`
        : html`<ul>${inner(token.items)}</ul>`;
    case "list_item":
      return html`<li class=${token.task ? "task" : nothing}>${inner(token.tokens)}</li>`;
    case "checkbox":
      return html`<input type="checkbox" aria-label="Done" disabled ?checked=${token.checked}>`;
    case "table":
      return table(token, inner);
    case "link":
      return link(token.href, inner(token.tokens));
    case "image":
      return link(token.href, `Image: ${token.text || token.href}`);
    case "html":
      return token.block ? html`<p class="literal">${token.raw}</p>` : html`<span class="literal">${token.raw}</span>`;
    default:
      return given.raw;
  }
}

/** The page's own title is the first level. */
function heading(depth: number, content: unknown): unknown {
  if (depth === 1) return html`<h2>${content}</h2>`;
  if (depth === 2) return html`<h3>${content}</h3>`;
  return depth === 3 ? html`<h4>${content}</h4>` : html`<h5>${content}</h5>`;
}

function codeBlock(code: string, language = ""): unknown {
  const text = visible(code);
  async function copy({ target }: Event): Promise<void> {
    const button = target as HTMLElement;
    button.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Not copied",
    );
    setTimeout(() => button.replaceChildren("Copy"), 1500);
  }
  // A page that is served over plain HTTP from another machine has no clipboard.
  const button = isSecureContext ? html`<button class="quiet" type="button" @click=${copy}>Copy</button>` : nothing;
  const body =
    language === "diff"
      ? html`<pi2-diff .patch=${code}></pi2-diff>`
      : html`<pre ${scrollable()}><code>${text}</code></pre>`;
  return html`<figure class="code"><figcaption><span>${language}</span>${button}</figcaption>${body}</figure>`;
}

function link(href: string, content: unknown): unknown {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return html`<span title=${href}>${content}</span>`;
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${content}</a>`;
}

function table({ header, rows }: Tokens.Table, inner: (tokens: Token[]) => unknown): unknown {
  const heads = header.map(({ align, tokens }) => html`<th class=${align ?? nothing}>${inner(tokens)}</th>`);
  const cell = ({ align, tokens }: Tokens.TableCell) => html`<td class=${align ?? nothing}>${inner(tokens)}</td>`;
  return html`<div class="table" ${scrollable()}><table>
    <thead><tr>${heads}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map(cell)}</tr>`)}</tbody>
  </table></div>`;
}
