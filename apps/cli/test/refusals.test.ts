import { expect, test } from "vitest";
import { refusalText } from "../src/console/refusals.ts";

const MODE = "bash wants to run touch x. Mode read-only does not allow that.";

test.each([
  ["The user refused this bash call. Try another way.", undefined, true, "You said no."],
  ["The user refused this bash call: use make", undefined, false, "You said no to bash: use make"],
  [MODE, "--mode auto", true, "Mode read-only does not allow that. To allow it: /mode auto"],
  [MODE, "--allow 'bash(touch x)'", false, `${MODE} To allow it: /permissions allow bash(touch x)`],
  ["No.", "--sandbox off", true, "No. To allow it: start pi2 with --sandbox off"],
])("the console words %j for its user", (reason, remedy, isCallShown, text) => {
  expect(refusalText({ name: "bash", reason, remedy }, isCallShown)).toBe(text);
});
