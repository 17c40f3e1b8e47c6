// The part of blessed's Screen that the canvas uses.
declare module "blessed/lib/widgets/screen.js" {
  type Line = [attributes: number, text: string][] & { dirty: boolean };

  export default class Screen {
    static _bound: boolean;
    constructor(options: { program: object });
    /** What is wanted, and what the terminal has. */
    lines: Line[];
    olines: Line[];
    alloc(): void;
    draw(firstRow: number, lastRow: number): void;
  }
}
