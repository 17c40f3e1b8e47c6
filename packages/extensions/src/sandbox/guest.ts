/** The second argument of a sandboxed plugin's functions, and its only access to files and the network. */
export interface Sandbox {
  readFile(path: string): Promise<string>;
  /** The names that the capability covers, sorted. Those of folders end with a slash. */
  readFolder(path: string): Promise<string[]>;
  /** Makes the folders that are missing. */
  writeFile(path: string, content: string): Promise<void>;
  /** Resolves whatever the status, and follows no redirect. */
  fetch(
    url: string,
    options?: { method?: string; headers?: Record<string, string>; body?: string },
  ): Promise<{ status: number; headers: Record<string, string | string[]>; text: string }>;
}

/**
 * Runs inside the sandbox before the plugin, and returns the function that makes a call. It is not a security boundary:
 * the plugin can tamper with all of it, so the main thread checks each request.
 */
export const GUEST = `(send, log) => {
  const { stringify, parse } = JSON;
  const show = (value) => (typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value));
  const print = (...values) => log(stringify(values.map(show).join(" ")));
  globalThis.console = { log: print, info: print, warn: print, error: print, debug: print };

  const request = async (operation, input) => {
    const { value, error } = parse(send(stringify({ operation, input })));
    if (error !== undefined) throw new Error(error);
    return value;
  };
  const sandbox = {
    readFile: (path) => request("readFile", { path }),
    readFolder: (path) => request("readFolder", { path }),
    writeFile: (path, content) => request("writeFile", { path, content }),
    fetch: (url, options) => request("fetch", { url, ...options }),
  };

  return async (plugin, tool, input) => {
    const owner = [plugin, plugin.default ?? {}].find((each) => Object.hasOwn(each, tool));
    if (typeof owner?.[tool] !== "function") throw new Error("It exports no function named " + tool + ".");
    const result = await owner[tool](parse(input), sandbox);
    return stringify(typeof result === "string" ? result : (stringify(result) ?? ""));
  };
}`;
