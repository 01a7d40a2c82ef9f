import { type Meaning, partsIn } from '../../syntax/meaning.ts';

/** A request is a GET unless it says otherwise, and routers answer HEAD with their GET. */
const NAMED_METHOD = /^(post|put|patch|delete|options)$/i;
/** A path in which no step may be left out or chosen. */
const PLAIN_PATH = /^"\/[\w./:<>{}-]*$/;
/** A number or a code may well be filled in as the test runs. */
const FIXED_STEP = /^[a-z]{3,}$/i;

const wordsIn = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/\P{L}+/u);

/** A word amid others is prose, and a bare `options` is a variable. */
const NO_REQUEST = /(?<=\b[a-z]+ )[a-z]+(?= [a-z]+ [a-z])|(?<![\w.$/'"`])options\b/g;

/** Tells whether some lines use a word, alone or in a longer name. */
export function wordFinder(lines: readonly string[]): (word: string) => boolean {
  const words = new Set(lines.flatMap((line) => wordsIn(line.replace(NO_REQUEST, ''))));
  return (word) => words.has(word.toLowerCase());
}

/** Whether a route serves only a method or a path that the old test has no word for. */
export function isUnasked({ parts }: Meaning, says: (word: string) => boolean): boolean {
  const method = parts.slice(0, 2).find(({ kind, label }) => kind !== 'name' && NAMED_METHOD.test(label))?.label;
  // Every method of a path shows in the answer to one that is not allowed.
  if (method && !says(method) && !says('allow') && !says('methods')) return true;
  const [path] = parts.slice(1).flatMap((part) =>
    partsIn(
      part,
      ({ label }) => label[0] === '"',
      ({ label }) => label === 'given',
    ),
  );
  return (
    !!path &&
    PLAIN_PATH.test(path.label) &&
    path.label.split('/').some((step) => FIXED_STEP.test(step) && !wordsIn(step).some(says))
  );
}
