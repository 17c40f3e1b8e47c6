/** The ending that most lines have, if any line has one. */
function endingOf(text: string): string | undefined {
  const [all, crlf] = [text.split("\n").length - 1, text.split("\r\n").length - 1];
  return all === 0 ? undefined : crlf * 2 > all ? "\r\n" : "\n";
}

/** `text` as it should be written into `file`. Where the two mostly agree, every byte stays. */
export function withLineEndingsOf(file: string, text: string): string {
  const ending = endingOf(file);
  return !ending || ending === endingOf(text) ? text : text.replace(/\r?\n/g, ending);
}
