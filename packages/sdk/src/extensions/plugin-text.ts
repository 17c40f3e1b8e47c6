import { readText } from "@pi2/ai/internal";

const MAX_KB = 4 * 1024;

export const readPluginText = (file: string) => readText(file, MAX_KB);
