import { bareNameOf } from '../../base/paths.ts';
import { testCases } from '../../syntax/outline.ts';
import { isInternal } from '../contract.ts';
import type { Tests } from '../tests.ts';
import type { JavaUnit } from './traits.ts';

/** `adds`, `Empty.isFree`, `CartTest$Empty#isFree` or `adds(int)[2]`. Anything else is a display name. */
const BY_NAMES = /^([\p{L}\p{N}_$.#]+?)(?:\([^)]*\))?(?:\[(.*)\])?$/u;

export const tests: Tests = {
  extensions: ['.java'],
  reader: async () => (await import('./outline/dialect.ts')).reader,
  meanings: async () => (await import('./meaning/reader.ts')).meanings,
  instrumenter: async () => (await import('./mutation/instrumenter.ts')).instrumenter,
  onlyCompares: true,
  failing: async () => (await import('./failing.ts')).failing,
  repeats: async () => (await import('./repeats.ts')).repeats,
  needsCompiling: true,
  testFile: /(^|\/)(src\/\w*[tT]est|tests?)\/(.*\/)?(Test\w*|\w*(Tests?|TestCase|IT))\.java$/,
  supportFile: /(^|\/)src\/(\w+Test|testFixtures)\//,
  parseFragment(text) {
    const parts = text.split(' > ');
    const [, names, row] = BY_NAMES.exec(parts.at(-1) as string) ?? [];
    if (!names) return { fragment: text, row: undefined };
    return {
      fragment: [...parts.slice(0, -1), ...names.split(parts.length > 1 ? '#' : /[.#]|(?<=.)\$(?=\p{Lu})/u)].join(
        ' > ',
      ),
      row,
    };
  },
  findTests: (outline, fragment) =>
    testCases(outline).filter(({ unit }) => unit.shownAs && ` > ${fragment}`.endsWith(` > ${unit.shownAs}`)),
  titlesAreNames: true,
  hasStaticMembers: true,
  hasNoAliases: true,
  // A type from a library is known by its own name, so that it makes no difference how it is imported.
  resolve(edges, { specifier, name }) {
    const isOnDemand = (pattern: string, to: string): boolean => pattern.endsWith('.*') && bareNameOf(to) === specifier;
    const edge = edges.find(({ specifier: own, to }) => isInternal(to) && (own === specifier || isOnDemand(own, to)));
    if (edge) return { name, to: edge.to, files: [edge.to] };
    const type = specifier.split('.').findLast((part) => /^\p{Lu}/u.test(part) && part !== name);
    return { name, to: `external:${/^\p{Lu}.*\p{Ll}/u.test(name) ? name : `${type}.${name}`}`, files: [] };
  },
  surroundings: () => ({ loaded: [], standIns: [] }),
  basesOf: ({ bases }: JavaUnit) => bases,
  inheritsTests: ({ hasUnlisted }: JavaUnit) => !!hasUnlisted,
  isEmptySuite: ({ bases }: JavaUnit) => !bases,
  // Any name that is no variable may be an inherited member. A hook may be overridden.
  ownMembersOf: ({ role, uses, declares = [] }) => [
    ...uses.map((use) => use.split('.')[0] as string),
    ...(role === 'effect' ? declares : []),
  ],
  describe: ({ role, fixture }) =>
    role === 'suite' ? 'a class that its test stands in or uses' : fixture && 'a hook of its version of JUnit',
};
