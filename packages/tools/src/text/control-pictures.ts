/** Unicode has a picture of each C0 control character, in the same order, from here on. */
const FIRST_PICTURE = 0x2400;

/** Makes control characters visible and harmless: ESC becomes ␛. Newlines and tabs stay. */
export function showControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(FIRST_PICTURE + code) : "\ufffd";
  });
}

/** For a name in a list, where a line break in it would read as two names. */
export const showName = (name: string) => showControls(name).replaceAll("\n", "␊");

/** Undoes `showControls` in text copied from `file`, for each picture that can only have come from there. */
export function restoreControls(text: string, file: string): string {
  let restored = text;
  for (const picture of new Set(text.match(/[\u2400-\u2408\u240b-\u241f]/g))) {
    const control = String.fromCharCode(picture.charCodeAt(0) - FIRST_PICTURE);
    if (file.includes(control) && !file.includes(picture)) restored = restored.replaceAll(picture, control);
  }
  return restored;
}
