// What each kind of syntax means for the commands inside it.
import type { SyntaxNode } from "unbash";

/** Their parts may or may not run. */
export const BRANCHES = new Set(["If", "Elif", "While", "For", "ArithmeticFor", "Select", "Case", "Function"]);

const SUBSHELLS = new Set(["Subshell", "Coproc", "CommandExpansion", "ProcessSubstitution"]);

/** Whether its parts run in a copy of the shell, where a `cd` does not last. */
export function forks(node: SyntaxNode): boolean {
  if (node.type === "Pipeline") return node.commands.length > 1;
  return node.type === "Statement" ? node.background === true : SUBSHELLS.has(node.type);
}

const isNumber = (text = "") => /^\s*(-?\d*|[@*]|\$[?#]|\$\{#\w+\})\s*$/.test(text);

/**
 * Whether it can run code that the line does not show. bash evaluates a variable that is used as a number or a name,
 * with any `$(…)` in it, and a function gives a known name a new meaning.
 */
export function runsHiddenCode(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Function":
      return true;
    case "ArithmeticWord":
      return !isNumber(node.value);
    case "ArithmeticCommandExpansion":
    case "FileDescriptorVariable":
      return true;
    case "TestUnary":
      return node.operator === "-v";
    case "TestBinary":
      return /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) && !(isNumber(node.left.value) && isNumber(node.right.value));
    case "ParameterExpansion":
      return node.prefix === "!" || !isNumber(node.index?.value);
    case "Slice":
      return !isNumber(node.offset.value) || !isNumber(node.length?.value);
    case "Default":
      return node.operator.endsWith("=");
    case "Transform":
    case "Unknown":
      return true;
    case "CommandExpansion":
    case "ProcessSubstitution":
      return node.script === undefined;
    default:
      return false;
  }
}
