// A program on a real pseudo-terminal, and a terminal emulator that shows what a person would see of it.
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";

// The addon reads its table from the start of a Buffer's memory, so that must not be a slice of the pool.
const { poolSize } = Buffer;
Buffer.poolSize = 0;
const { default: graphemes } = await import("@xterm/addon-unicode-graphemes");
Buffer.poolSize = poolSize;

const PATIENCE_MS = 25_000;

export function emulator(cols, rows) {
  const terminal = new xterm.Terminal({ cols, rows, scrollback: 20_000, allowProposedApi: true });
  terminal.loadAddon(new graphemes.UnicodeGraphemesAddon());
  return terminal;
}

export function startOnTerminal(program, args, { cols = 100, rows = 30, cwd, env }) {
  const terminal = emulator(cols, rows);
  const pty = spawn(program, args, { cols, rows, cwd, env, name: env.TERM ?? "xterm-256color" });
  let [raw, running] = ["", true];
  pty.onData((data) => {
    raw += data;
    terminal.write(data);
  });
  const exited = new Promise((resolve) =>
    pty.onExit((exit) => {
      running = false;
      terminal.write("", () => resolve(exit));
    }),
  );
  const linesFrom = (first) => {
    const buffer = terminal.buffer.active;
    return Array.from({ length: buffer.length - first }, (_, y) =>
      buffer
        .getLine(first + y)
        .translateToString(true)
        .trimEnd(),
    );
  };
  const lines = () => linesFrom(terminal.buffer.active.baseY);

  /** Resolves to the screen once `test` holds for it, and no frame is half drawn. */
  async function until(test, wanted = String(test)) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      const screen = lines().join("\n");
      if (!terminal.modes.synchronizedOutputMode && test(screen)) return screen;
    }
    throw new Error(`Waited in vain for ${wanted}. The screen:\n${lines().join("\n")}`);
  }

  return {
    terminal,
    exited,
    lines,
    until,
    pid: pty.pid,
    /** Every byte so far. */
    raw: () => raw,
    /** With the terminal's own scrollback. */
    all: () => linesFrom(0).join("\n"),
    type: (keys) => pty.write(keys),
    shows: (wanted) =>
      until((screen) => (wanted instanceof RegExp ? wanted.test(screen) : screen.includes(wanted)), wanted),
    hides: (text) => until((screen) => !screen.includes(text), `"${text}" to go`),
    kill: (signal) => void (running && pty.kill(signal)),
    resize(cols, rows) {
      terminal.resize(cols, rows);
      pty.resize(cols, rows);
    },
  };
}
