import { unlessEmpty } from '../../../syntax/content.ts';
import type { Unit } from '../../../syntax/outline.ts';
import { dottedName, findOutside, inside, type Source, type Span, splitAtCommas } from '../../../syntax/source.ts';
import { ANY_STEP, fromPythonText } from '../../../syntax/step-patterns.ts';
import { NAME, STRING } from '../../../syntax/tokens.ts';
import { parametersOf } from './bindings.ts';
import { stringValue } from './normalise.ts';
import type { Statement } from './statements.ts';

/** Functions that pytest, unittest or behave calls by name. */
const MODULE_HOOK =
  /^((setup|teardown)(_module|_function)?|(setUp|tearDown)Module|load_tests|__getattr__|(before|after)_(all|feature|rule|scenario|step|tag)|pytest_(?!addoption$|report_header$|terminal_summary$)\w+)$/;
/** Methods that run around every test of their class, or that the framework's own assertions go through. */
const CLASS_HOOK =
  /^((setup|teardown)(_method|_class)?|_?(setUp|tearDown|asyncSetUp|asyncTearDown)\w*|__\w+__|run|debug|fail|doCleanups|_call\w+|_(pre_setup|post_teardown|baseAssertEqual|getAssertEqualityFunc)|assert(MultiLine|Dict|List|Tuple|Set|Sequence)Equal|pytest_\w+)$/;

interface Decorator {
  /** The last part of its dotted name, and the first. */
  readonly name: string;
  readonly root: string;
  readonly args: readonly Span[];
}

function readDecorator(source: Source, span: Span): Decorator {
  const names = dottedName(source, span.start).split('.');
  const opener = findOutside(source, span, '(');
  const args = opener < span.end ? splitAtCommas(source, inside(source, opener)) : [];
  return { name: names.at(-1) as string, root: names[0] as string, args };
}

/** The first token of a keyword argument's value. */
function keywordArgument(source: Source, { args }: Decorator, keyword: string): string | undefined {
  const found = args.find(({ start }) => source.at(start).text === keyword && source.at(start + 1).text === '=');
  return found && source.at(found.start + 2).text;
}

/** `"a user"`, or the same inside `parsers.parse(…)` or `parsers.re(…)`. */
function patternsOf(source: Source, { args: [first] }: Decorator): string[] {
  if (!first) return [ANY_STEP];
  const opener = findOutside(source, first, '(');
  const { start, end } = (opener < first.end && splitAtCommas(source, inside(source, opener))[0]) || first;
  let text = '';
  for (let index = start; index < end; index++) {
    if (source.at(index).kind !== STRING) return [ANY_STEP];
    text += stringValue(source.at(index).text);
  }
  return fromPythonText(text);
}

type Traits = Pick<Unit, 'role' | 'title' | 'fixture' | 'requests' | 'stepPatterns' | 'scenario' | 'amends' | 'route'>;

/** What a function is to the test runners. */
export function functionTraits(source: Source, statement: Statement, nameIndex: number, isMethod: boolean): Traits {
  const name = source.at(nameIndex).text;
  const decorators = statement.decorators.map((span) => readDecorator(source, span));
  const requests = parametersOf(source, nameIndex)
    .filter((index) => source.at(index - 1).kind !== NAME && source.at(index + 1).text !== '=')
    .map((index) => source.at(index).text);
  const fixture = decorators.find((decorator) => /^(yield_)?fixture$/.test(decorator.name));
  if (fixture) {
    const renamed = keywordArgument(source, fixture, 'name');
    const isAutomatic = (keywordArgument(source, fixture, 'autouse') ?? 'False') !== 'False';
    return { role: isAutomatic ? 'effect' : 'declaration', fixture: renamed ? stringValue(renamed) : name, requests };
  }
  const steps = decorators.filter((decorator) => /^(given|when|then|step)$/i.test(decorator.name));
  if (steps.length > 0)
    return {
      role: 'declaration',
      requests,
      stepPatterns: unlessEmpty(steps.flatMap((step) => patternsOf(source, step))),
    };
  const title = decorators.find((decorator) => decorator.name === 'scenario')?.args[1];
  // Such a test is its scenario's, so it is never adopted by itself.
  if (title && source.at(title.end - 1).kind === STRING)
    return { role: 'declaration', scenario: stringValue(source.at(title.end - 1).text), requests };
  if (name.startsWith('test') || (isMethod && name === 'runTest')) return { role: 'test', title: name, requests };
  if ((isMethod ? CLASS_HOOK : MODULE_HOOK).test(name)) return { role: 'effect' };
  // `@app.route("/")` adds the function to `app`.
  const registration = decorators.find((decorator) => decorator.root !== decorator.name);
  const path = decorators.length === 1 ? source.at(registration?.args[0]?.start ?? -1).text : '';
  return { role: 'declaration', amends: registration?.root, route: /^["']\/([\w.-]+)[/"']/.exec(path)?.[1] };
}
