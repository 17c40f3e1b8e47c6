const DECLARATION = /^\s*(?:def (test\w*)|func (Test\w*)|(?:it|test)\(["'](.*?)["']|#\[test\]\s*fn (\w+))/gm;

/** The names of the tests that a file declares. */
export const declaredTests = (_path: string, text: string): string[] =>
  Array.from(text.matchAll(DECLARATION), (match) => match.slice(1).find(Boolean) ?? "");
