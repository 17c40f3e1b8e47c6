import type { PermissionAnswer, PermissionQuestion } from "@pi2/sdk";
import { checkAnswer } from "@pi2/sdk";

/** Resolves to the rule as the user left it, to an empty text to drop it, or to nothing to give up. */
type Edit = (title: string, rule: string) => Promise<string | undefined>;

export const isEditable = ({ rules = [], fixed_rules }: PermissionQuestion) => rules.length > 0 && !fixed_rules;

/** Goes through the question's rules. A wrong one comes back as it was typed, with its error. */
export async function editRules(question: PermissionQuestion, edit: Edit): Promise<PermissionAnswer | undefined> {
  const offered = question.rules ?? [];
  const rules: string[] = [];
  for (const [index, given] of offered.entries()) {
    const title = offered.length > 1 ? `Rule ${index + 1} of ${offered.length}` : "The rule";
    let rule = await edit(title, given);
    while (rule) {
      const problem = await checkAnswer(question, { decision: "always", rules: [rule] });
      if (!problem) break;
      rule = await edit(`${problem}\n${title}`, rule);
    }
    if (rule === undefined) return undefined;
    if (rule) rules.push(rule);
  }
  return rules.length > 0 ? { decision: "always", rules } : { decision: "yes" };
}
