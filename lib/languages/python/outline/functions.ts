import { unlessEmpty } from '../../../syntax/content.ts';
import { ANY_STEP, fromPythonText } from '../../../syntax/step-patterns.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import type { PythonUnit } from '../traits.ts';
import { parametersOf } from './bindings.ts';
import { argumentOf, decoratorsOf, leadingName, stringOf } from './nodes.ts';

/** Functions that pytest, unittest or behave calls by name. */
const MODULE_HOOK =
  /^((setup|teardown)(_module|_function)?|(setUp|tearDown)Module|load_tests|__getattr__|(before|after)_(all|feature|rule|scenario|step|tag)|pytest_(?!addoption$|report_header$|terminal_summary$)\w+)$/;
/** Methods that run around every test of their class, or that the framework's own assertions go through. */
const CLASS_HOOK =
  /^((setup|teardown)(_method|_class)?|_?(setUp|tearDown|asyncSetUp|asyncTearDown)\w*|__\w+__|run|debug|fail|doCleanups|_call\w+|_(pre_setup|post_teardown|fixture_(setup|teardown)|assert_contains|baseAssertEqual|getAssertEqualityFunc)|assert((Not)?(Almost)?Equals?|(MultiLine|Dict|List|Tuple|Set|Sequence|Count)Equal|True|False|_|Is(Not)?(None)?|(Not)?(In|IsInstance|Regex(pMatches)?)|(Less|Greater)(Equal)?|(Raises|Warns)(Regexp?)?)|fail(If|Unless)(Equal)?|pytest_\w+)$/;

/** `"a user"`, or the same inside `parsers.parse(…)` or `parsers.re(…)`. */
function patternsOf(step: SyntaxNode): string[] {
  const first = argumentOf(step, 0);
  const text = stringOf(argumentOf(first, 0) ?? first);
  return text === undefined ? [ANY_STEP] : fromPythonText(text);
}

type Traits = Pick<
  PythonUnit,
  'role' | 'title' | 'fixture' | 'requests' | 'stepPatterns' | 'scenario' | 'amends' | 'route'
>;

/** What a function is to the test runners. */
export function functionTraits(
  statement: SyntaxNode,
  definition: SyntaxNode,
  isMethod: boolean,
  isTest: (name: string) => boolean,
): Traits {
  const name = child(definition, 'name')?.value as string;
  const decorators = decoratorsOf(statement);
  const named = (last: RegExp): SyntaxNode[] =>
    decorators.filter((each) => last.test(leadingName(each).split('.').at(-1) as string));
  const defaulted = new Set(partsOf(child(definition, 'parameters')).map((each) => child(each, 'name')));
  const requests = parametersOf(definition).flatMap((each) => (defaulted.has(each) ? [] : each.value));
  const [fixture] = named(/^(yield_)?fixture$/);
  if (fixture) {
    const isAutomatic = (argumentOf(fixture, -1, 'autouse')?.type ?? 'false') !== 'false';
    const renamed = stringOf(argumentOf(fixture, -1, 'name'));
    return { role: isAutomatic ? 'effect' : 'declaration', fixture: renamed ?? name, requests };
  }
  const steps = named(/^(given|when|then|step)$/i);
  if (steps.length > 0) return { role: 'declaration', requests, stepPatterns: unlessEmpty(steps.flatMap(patternsOf)) };
  const scenario = stringOf(argumentOf(named(/^scenario$/)[0], 1, 'scenario_name'));
  // Such a test is its scenario's, so it is never adopted by itself.
  if (scenario !== undefined) return { role: 'declaration', scenario, requests };
  if ((isMethod ? CLASS_HOOK : MODULE_HOOK).test(name)) return { role: 'effect' };
  if (isTest(name) || (isMethod && name === 'runTest')) return { role: 'test', title: name, requests };
  // `@app.route("/")` adds the function to `app`.
  const registration = decorators.find((each) => leadingName(each).includes('.'));
  const path = decorators.length === 1 ? stringOf(argumentOf(registration, 0)) : undefined;
  const amends = registration && leadingName(registration).split('.')[0];
  return { role: 'declaration', amends, route: /^\/([\w.-]+)(\/|$)/.exec(path ?? '')?.[1] };
}
