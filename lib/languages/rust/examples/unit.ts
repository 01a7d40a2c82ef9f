import { digest } from '../../../base/digest.ts';
import { unlessEmpty } from '../../../syntax/content.ts';
import type { Unit } from '../../../syntax/outline.ts';
import { EXAMPLE_SCOPE } from '../crates/specifier.ts';
import { contentOf } from '../outline/content.ts';
import type { Traits } from '../outline/traits.ts';
import { lex } from '../syntax/tokens.ts';
import type { Example } from './examples.ts';

const CHECK = /assert\w*!|\.(unwrap|expect)(_err)?\(/;

/** `line` is the one that it starts on. */
export function unitOf(
  { title, code, flags, conditions }: Example,
  line: number,
): Omit<Unit, 'line' | 'endLine' | 'scope'> & Traits {
  const { tokens, broken } = lex(code);
  const content = contentOf(code, tokens, EXAMPLE_SCOPE);
  // It is built against the library, which has none of the methods that the test code adds.
  const isNamed = (name: string): boolean => !/^(\.|impl )/.test(name);
  const checks = code.split('\n').flatMap((each, at) => (CHECK.test(each) ? { line: line + 1 + at } : []));
  return {
    role: 'test',
    standsAlone: true,
    title,
    ...content,
    digest: digest([broken === undefined ? content.digest : code, ...flags].join()),
    uses: content.uses.filter(isNamed),
    modules: content.modules?.filter(({ name }) => isNamed(name)),
    conditions: unlessEmpty(conditions),
    mayBeSkipped: conditions.length > 0 || flags.some((flag) => flag.startsWith('ignore')) || undefined,
    body: {
      checks: [...(flags.some((flag) => /panic|fail/.test(flag)) ? [{ line }] : []), ...checks],
      rows: [],
      subtests: [],
    },
  };
}
