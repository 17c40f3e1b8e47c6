export type Child = Node | string | false | null | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML">>;

/** An element, with its classes or its properties. Every string becomes text, and the chat builds nothing otherwise. */
export function h<Tag extends keyof Tags>(tag: Tag, what: string | Properties<Tag>, ...children: Child[]): Tags[Tag] {
  const element = document.createElement(tag);
  if (what) Object.assign(element, typeof what === "string" ? { className: what } : what);
  fill(element, children);
  return element;
}

export function fill(parent: ParentNode, children: Child[]): void {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

export function button(className: string, label: string, onclick: () => unknown): HTMLButtonElement {
  return h("button", { className, type: "button", onclick }, label);
}

/** Shows the characters that could hide or reorder part of a command. */
export function visible(text: string): string {
  return text.replace(/(?!\r\n|[\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}
