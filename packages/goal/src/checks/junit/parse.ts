import { orNothing } from "@pi2/ai/internal";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { MOCHA_NON_TEST } from "../readers/text.ts";
import type { TestCase } from "../tally.ts";

/** XML forbids these, but runners copy them from what tests print. */
const CONTROL = /(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]|&#(?:x0*1?[\da-f]|0*[12]?\d|3[01]);/giu;
/** What JUnit and Gradle call the failure of a whole class. */
const CLASS_FAILURE = /^(?:initializationError|executionError|classMethod|)$/;

const elementsIn = ({ children }: XmlElement) => children.filter((child) => child instanceof XmlElement);

/** The tests in a JUnit report. Nothing if `xml` is malformed, or another kind of document. */
export function testCasesIn(xml: string): TestCase[] | undefined {
  return orNothing(() => {
    // The parser expands no entity that a document declares.
    const { root } = parseXml(xml.replace(CONTROL, " ").trim(), { ignoreUndefinedEntities: true });
    return root && /^testsuites?$/.test(root.name) ? casesUnder(root) : undefined;
  });
}

const casesUnder = (suite: XmlElement): TestCase[] =>
  elementsIn(suite).flatMap((child) => (child.name === "testcase" ? caseOf(child) : casesUnder(child)));

function caseOf(element: XmlElement): TestCase {
  const { name = "", classname = "", status } = element.attributes;
  const children = elementsIn(element);
  const failure = children.find((child) => child.name === "failure" || child.name === "error");
  const spelled = spell(classname, name);
  if (children.some((child) => child.name === "skipped") || /^(disabled|notrun|skipped)$/.test(status ?? "")) {
    return { name: spelled, verdict: "skipped" };
  }
  if (!failure) return { name: spelled, verdict: "passed" };
  // Surefire and Vitest list a class or a file that did not load under its own name. CTest, with a status, lists every test so.
  const isContainer = name === classname && !status && /^\S+\.\w+$/.test(name);
  const isNoTest =
    isContainer ||
    CLASS_FAILURE.test(name) ||
    MOCHA_NON_TEST.test(name) ||
    failure.attributes.message === "collection failure";
  return { name: spelled, verdict: isNoTest ? "unloaded" : "failed" };
}

/** Leaves out the arguments of a parameterized test and the hash codes of Java objects, which may change between runs. */
function spell(classname: string, name: string): string {
  const own = name.replace(/^(\[\d+\]) .*|\(\)$|@[\da-f]{5,8}\b/gs, "$1");
  const namesClass = own.startsWith(classname) && !/\w/.test(own.charAt(classname.length));
  return classname && !namesClass ? `${classname}.${own}` : own;
}
