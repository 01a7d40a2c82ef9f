import { literal, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import { type Attribute, applied, attributeOf, isInert, makesTest } from '../syntax/attributes.ts';
import { lex, split, stringIn } from '../syntax/tokens.ts';
import { type Context, check, other, unparsed } from './context.ts';
import { argumentsOf } from './macros.ts';

/** These only have the function run, whichever of them it is. */
const RUNS = /^(test|(tokio|async_std|actix_rt|actix_web|test_log|smol_potat)::test|(rstest::)?rstest)$/;
const ROW = /^(case(::\w+)?|(test_case::)?test_case)$/;

const isRow = ({ name }: Attribute): boolean => ROW.test(name);

/** Under rstest, what stands before a case is that case's alone. */
const lastCaseIn = (attributes: readonly Attribute[]): number =>
  attributes.findLastIndex(({ name }) => /^case\b/.test(name));

function optionOf(context: Context, attribute: Attribute): Meaning[] {
  const { name, args } = attribute;
  const isOtherRunners =
    name === 'cfg_attr' && applied(attribute).every((each) => makesTest(each) && each.name !== 'test');
  if (isInert(attribute) || isOtherRunners || (RUNS.test(name) && args.length === 0)) return [];
  if (name === 'ignore') return [meaning('skip', name)];
  const isSkip = name === 'cfg' || applied(attribute).some((each) => /^(ignore|cfg|test)$|retry|flaky/.test(each.name));
  // The reason for `ignore` is a message.
  const kept =
    name === 'cfg_attr'
      ? args
          .filter(({ text }, at) => args[at - 1]?.text !== 'ignore' || text !== '=')
          .filter((_, at, all) => all[at - 1]?.text !== 'ignore' || !all[at]?.text.endsWith('"'))
      : args;
  return [meaning(isSkip ? 'skip' : 'other', name, unparsed(context, kept))];
}

/** What the attributes of a test or a module say of how it is run, with its rows last. `source` is their text. */
export function optionsOf(context: Context, attributes: readonly Attribute[], source: string): Meaning[] {
  const [options, rows, lastCase] = [[] as Meaning[], [] as Meaning[], lastCaseIn(attributes)];
  for (const [at, attribute] of attributes.entries()) {
    if (isRow(attribute)) {
      const [values = []] = split(attribute.args, ';');
      const cells = split(values, '=>').map((each) => other('cells', argumentsOf(context, source, each)));
      const skips = values.some(
        ({ text }, index) => values[index - 1]?.text === '=>' && /^(ignore|inconclusive)$/.test(text),
      );
      rows.push(
        other('case', [...cells, ...(skips ? [meaning('skip')] : []), ...(at <= lastCase ? options.splice(0) : [])]),
      );
    } else if (attribute.name !== 'should_panic' || at < lastCase) options.push(...optionOf(context, attribute));
  }
  return [...options, ...(rows.length > 0 ? [meaning('rows', '', rows)] : [])];
}

/** The steps of a test that must panic are the subject of a check. */
export function withExpectedPanic(body: Meaning, attributes: readonly Attribute[]): Meaning {
  const mark = attributes.slice(lastCaseIn(attributes) + 1).find(({ name }) => name === 'should_panic');
  if (!mark) return body;
  const expected = literal(`"${stringIn(mark.args.find(({ text }) => text.includes('"'))?.text) ?? ''}`);
  return steps([check('panics', meaning('function', '', [meaning('parameters'), body]), expected)]);
}

/** Under rstest, a parameter is a column, a list of values, or the name of a fixture. */
export function parameterMarker(
  context: Context,
  attributes: readonly Attribute[],
): ((name: Meaning, marks: readonly SyntaxNode[]) => Meaning) | undefined {
  if (!attributes.some(({ name }) => /(^|::)(rstest|fixture)$/.test(name))) return undefined;
  return (name, marks) => {
    const read = marks.map(({ start, end }) => {
      const source = context.text.slice(start, end);
      const { name: word, args } = attributeOf(lex(source).tokens[1]?.inner ?? [], { start, end });
      return meaning(word === 'values' ? 'rows' : 'other', word, argumentsOf(context, source, args));
    });
    const isGiven = read.some(({ label }) => /^(case|values|from|files)$/.test(label));
    return other('given', [name, ...read, ...(isGiven ? [] : [meaning('name', name.label.replace(/^_/, ''))])]);
  };
}
