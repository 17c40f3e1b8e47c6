/** `owner/repo`, `owner/repo:QUANT` or `owner/repo/file.gguf`. */
export interface HubName {
  repo: string;
  quant?: string;
  file?: string;
}

const NAME = /^(?:hf:)?(?<repo>\w[\w.-]*\/\w[\w.-]*)(?::(?<quant>[\w.-]+)|\/(?<file>.+\.gguf))?$/i;
const PART = /-(\d{5})-of-(\d{5})\.gguf$/i;
/** GGUF files that accompany a model and are not one. */
const COMPANION = /mmproj|imatrix|(^|\/)mtp[-/]/i;
/** For a name that gives none: four bits, the usual balance of size and quality, or else the nearest above. */
const PREFERRED_QUANTS = ["Q4_K_M", "Q4_K_XL", "Q4_K_S", "Q4_0", "MXFP4", "Q5_K_M", "Q6_K", "Q8_0"];

/** Undefined for anything else, which can only be a path. */
export function parseHubName(text: string): HubName | undefined {
  if (/^[^/:]*\/[^/]*\.gguf$/i.test(text)) return undefined;
  return NAME.exec(text)?.groups as HubName | undefined;
}

/** Those of a repository's files that can be loaded. A split model is loaded by its first part. */
export function modelsAmong(files: readonly string[]): string[] {
  return files
    .filter((file) => /\.gguf$/i.test(file) && !COMPANION.test(file) && Number(PART.exec(file)?.[1] ?? 1) === 1)
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}

/** The file that `name` means, with its other parts if it is split. Empty unless all of them are there. */
export function chooseFiles({ quant, file }: HubName, files: readonly string[]): string[] {
  const models = modelsAmong(files);
  const withQuant = (wanted: string) => models.find((model) => hasQuant(model, wanted));
  const only = models.length === 1 ? models[0] : undefined;
  const chosen = file ?? (quant ? withQuant(quant) : (PREFERRED_QUANTS.map(withQuant).find(Boolean) ?? only));
  const parts = chosen ? partsOf(chosen) : [];
  return parts.every((part) => files.includes(part)) ? parts : [];
}

function hasQuant(file: string, quant: string): boolean {
  const stem = file.replace(PART, "").replace(/\.gguf$/i, "");
  return new RegExp(`(^|[-._/])${quant.replaceAll(".", "\\.")}($|[-./])`, "i").test(stem);
}

function partsOf(file: string): string[] {
  const count = PART.exec(file)?.[2];
  if (!count) return [file];
  const numbers = Array.from({ length: Number(count) }, (_, index) => String(index + 1).padStart(5, "0"));
  return numbers.map((number) => file.replace(PART, `-${number}-of-${count}.gguf`));
}
