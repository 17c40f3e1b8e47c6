import { readText } from "../read-text.ts";

const MAX_KB = 4 * 1024;

export const readPluginText = (file: string) => readText(file, MAX_KB);
