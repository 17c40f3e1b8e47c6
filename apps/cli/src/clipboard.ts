import { execFile, spawn } from "node:child_process";

/** Some terminals ignore OSC 52, and so does tmux by default, so a program that is at hand gets the text too. */
export function copyWithProgram(text: string, env = process.env): void {
  const local = !env.SSH_CONNECTION;
  const [program, ...args] =
    (local && process.platform === "darwin" && ["pbcopy"]) ||
    (local && env.WAYLAND_DISPLAY && ["wl-copy"]) ||
    (local && env.DISPLAY && ["xclip", "-selection", "clipboard"]) ||
    (env.TMUX && ["tmux", "load-buffer", "-w", "-"]) ||
    [];
  if (!program) return;
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "ignore"], detached: true }).on("error", () => {});
  child.stdin.on("error", () => {}).end(text);
  child.unref();
}

const MAX_IMAGE_BYTES = 64 * 1024 * 1024;
const READ_TIMEOUT_MS = 10_000;
/** In the order of preference. */
const IMAGE_TYPES = ["png", "jpeg", "webp", "gif"];
const WINDOWS_SCRIPT = `Add-Type -AssemblyName System.Windows.Forms; $image = [Windows.Forms.Clipboard]::GetImage()
if ($image) { $bytes = New-Object IO.MemoryStream; $image.Save($bytes, 'Png'); [Convert]::ToBase64String($bytes.ToArray()) }`;

type Image = { bytes: Buffer; extension: string };

/** Nothing if the clipboard holds no image. Throws, with what to do, if it cannot be read. */
export async function imageFromClipboard(env = process.env): Promise<Image | undefined> {
  // Over SSH, only a forwarded X display leads to the user's own clipboard.
  const local = !env.SSH_CONNECTION;
  if (local && process.platform === "darwin") {
    const printed = await outputOf(["osascript", "-e", "the clipboard as «class PNGf»"], "osascript");
    return asPng(Buffer.from(/PNGf([\dA-F]+)/.exec(printed.toString())?.[1] ?? "", "hex"));
  }
  if (local && env.WSL_DISTRO_NAME) {
    const printed = await outputOf(["powershell.exe", "-NoProfile", "-Sta", "-Command", WINDOWS_SCRIPT], "PowerShell");
    return asPng(Buffer.from(printed.toString(), "base64"));
  }
  if (local && env.WAYLAND_DISPLAY) return byType(["wl-paste", "--list-types"], ["wl-paste", "--type"], "wl-clipboard");
  const xclip = ["xclip", "-selection", "clipboard", "-out", "-target"];
  if (env.DISPLAY) return byType([...xclip, "TARGETS"], xclip, "xclip");
  throw new Error("pi2 cannot reach a clipboard from here. Save the image on this machine, and paste its path.");
}

const asPng = (bytes: Buffer) => (bytes.length > 0 ? { bytes, extension: "png" } : undefined);

async function byType(list: string[], read: string[], packageName: string): Promise<Image | undefined> {
  const offered = (await outputOf(list, packageName)).toString().split(/\s+/);
  const extension = IMAGE_TYPES.find((type) => offered.includes(`image/${type}`));
  const bytes = extension && (await outputOf([...read, `image/${extension}`], packageName));
  return bytes && bytes.length > 0 ? { bytes, extension } : undefined;
}

/** Empty if the program fails, as each of them does on an empty clipboard. */
function outputOf([program = "", ...args]: string[], packageName: string): Promise<Buffer> {
  const options = { encoding: "buffer", maxBuffer: MAX_IMAGE_BYTES, timeout: READ_TIMEOUT_MS } as const;
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout) => {
      const fail = (problem: string) => reject(new Error(`${problem}, or save the image and paste its path.`));
      if (error?.code === "ENOENT") fail(`Reading the clipboard needs ${program}. Install ${packageName}`);
      else if (error?.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") fail("That image is too large. Copy a smaller one");
      else if (error?.killed) fail("The clipboard did not answer. Copy it again");
      else resolve(error ? Buffer.alloc(0) : stdout);
    });
  });
}
