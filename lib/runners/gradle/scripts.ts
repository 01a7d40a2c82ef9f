// A build script is read, never run. Groovy and Kotlin are alike in their comments, strings and braces.

const COMMENT_OR_STRING =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const TASK = String.raw`(?:tasks\s*\.\s*)?(?:test|testTask|withType\s*[(<]\s*Test\b[^\n]*|(?:named|getByName)\s*(?:<\s*Test\s*>)?\s*\(\s*["']test["'][^\n]*)`;
const TEST_BLOCK = new RegExp(
  String.raw`^(?:project\s*\.\s*)?${TASK}(?:\s*\.\s*(?:configure\w*|all))?$|^val\s+test\s+by\s+(?:tasks\.)?(?:getting|existing)\b(?!.*Suite)`,
);
const TEST_LINE = /^(?:tasks\s*\.\s*)?test\s*\.\s*(?!java\b|resources\b)\w/;
/** A block of these is named `test` and is no task. */
const OF_SOURCES = /^(sourceSets|suites|configurations|dependencies)\b/;

/** A statement that configures the tests. */
export interface TestBlock {
  readonly start: number;
  readonly end: number;
  /** Without its comments. */
  readonly text: string;
  /** What opens each block around it, outermost first. */
  readonly around: readonly string[];
}

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

export const withoutComments = (text: string): string =>
  text.replace(COMMENT_OR_STRING, (found) => (found[0] === '/' ? blank(found) : found));

export const stringsIn = (text: string): string[] =>
  [...text.matchAll(/(["'])([^"'\n]*)\1/g)].map(([, , value]) => value as string);

export function testBlocksIn(script: string): TestBlock[] {
  const plain = withoutComments(script);
  const bare = plain.replace(COMMENT_OR_STRING, (found) => found.replace(/[\s\S]/g, '_'));
  const blocks: TestBlock[] = [];
  const open: { header: string; start: number; isTests: boolean }[] = [];
  let from = 0;
  const add = (start: number, end: number): void =>
    void blocks.push({ start, end, text: plain.slice(start, end), around: open.map(({ header }) => header) });
  for (const { 0: sign, index } of `${bare}\n`.matchAll(/[{};\n]/g)) {
    const header = plain.slice(from, index).trim();
    const start = from + Math.max(0, plain.slice(from, index).search(/\S/));
    const isFree =
      !open.some(({ isTests }) => isTests) &&
      (header.startsWith('testTask') || !open.some((each) => OF_SOURCES.test(each.header)));
    if (sign === '{')
      open.push({ header, start, isTests: isFree && (TEST_BLOCK.test(header) || TEST_LINE.test(header)) });
    else if (isFree && TEST_LINE.test(header)) add(start, index);
    const closed = sign === '}' ? open.pop() : undefined;
    if (closed?.isTests) add(closed.start, index + 1);
    from = index + 1;
  }
  return blocks;
}

/** What is given to each call of a method that a block makes whatever the conditions. */
export function givenTo(blocks: readonly TestBlock[], method: string): string[] {
  const call = new RegExp(String.raw`(?<![\w])(?:${method})\b[ \t]*(\([^()]*\)|=.*|["'].*)`, 'g');
  return blocks
    .filter(({ text, around }) => ![text, ...around].some((each) => /\b(if|when|else)\b/.test(each)))
    .flatMap(({ text }) => [...text.matchAll(call)].map(([, given]) => given as string));
}
