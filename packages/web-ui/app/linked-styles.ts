// Stands in for src/base/styles.ts in the app, whose styles are files that a user may replace.

export function addStyles(root: ShadowRoot): void {
  const { style } = root.host as HTMLElement;
  const loaded = ["chat.css", "theme.css"].map((name) => {
    const link = root.appendChild(document.createElement("link"));
    Object.assign(link, { rel: "stylesheet", href: new URL(name, import.meta.url).href });
    return new Promise((done) => Object.assign(link, { onload: done, onerror: done }));
  });
  // Hidden in a way that still lets it take the focus.
  style.opacity = "0";
  Promise.all(loaded).then(() => style.removeProperty("opacity"));
}
