/** A kind of file that holds test settings among other things. */
export interface Format {
  /** The settings in `text`, each as a string to compare. Throws if the text is malformed. */
  read(text: string): Map<string, string>;
  /** `text` with each of `keys` as it is in `original`, or gone if it is not there. */
  revert(text: string, original: string, keys: readonly string[]): string;
}

/** What the checks use, which decides what counts as a test setting. */
export interface Usage {
  /** Runners, and other programs by name. */
  tools: string[];
  /** Names of `package.json` scripts. */
  scripts: string[];
  /** Make targets. */
  targets: string[];
}
