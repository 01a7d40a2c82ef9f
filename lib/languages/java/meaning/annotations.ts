import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { NAMES_MEMBERS, sourcesOf } from '../outline/content.ts';
import { HOOK_MARK } from '../outline/members.ts';
import { libraryOf, namesIn } from '../outline/names.ts';
import { annotated, annotationName, annotationsOf, itemsOf, settingsOf, simpleNameOf } from '../outline/nodes.ts';
import { compared } from './conditions.ts';
import { type Context, check } from './context.ts';
import { ROW_SOURCE } from './rows.ts';

/** These say nothing of what a test does. What a tag does is for the build's filters to say. */
const IDLE =
  /^(Override|SuppressWarnings|SuppressFBWarnings|SafeVarargs|Deprecated|FunctionalInterface|Nullable|NonNull|Nonnull|NotNull|DisplayName(Generation)?|IndicativeSentencesGeneration|Tags?|Category|Nested|Order|TestMethodOrder|FixMethodOrder)$/;
const OF_JUNIT = /^(Test|ParameterizedTest|RepeatedTest|TestFactory)$/;
const SKIPS = /^(Ignore|Disabled\w*|Enabled\w*|RetryingTest|Flaky\w*)$/;
const MILLISECONDS: Readonly<Record<string, number>> = { MILLISECONDS: 1, SECONDS: 1e3, MINUTES: 6e4, HOURS: 36e5 };

function optionOf(context: Context, mark: SyntaxNode, owner: SyntaxNode): Meaning[] {
  const [name, settings] = [annotationName(mark), settingsOf(mark)];
  const isJunit = libraryOf(namesIn(context.code).typeOf(child(mark, 'name'))) !== undefined;
  const isRead = OF_JUNIT.test(name) ? isJunit || name !== 'Test' : HOOK_MARK.test(name) || ROW_SOURCE.test(name);
  if (IDLE.test(name) || isRead || (name === 'Timeout' && owner.type === 'method_declaration')) return [];
  const values = [...settings]
    .filter(([key]) => key !== 'disabledReason' && !/^(Ignore|Disabled)$/.test(name))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => meaning('named', key, itemsOf(value).map(context.expression)));
  const named = NAMES_MEMBERS.test(name) ? sourcesOf(mark, owner).map((each) => meaning('name', each)) : [];
  if (SKIPS.test(name)) return [meaning('skip', name.replace('Ignore', 'Disabled'), [...values, ...named])];
  const extension = /^(RunWith|ExtendWith)$/.test(name) ? (values[0]?.parts[0]?.parts[0]?.label ?? '') : '';
  if (values[0]?.parts.length === 1 && /^(JUnit4|BlockJUnit4ClassRunner)$/.test(extension)) return [];
  const library =
    values[0]?.parts.length === 1 && /^(Mockito|Spring)(JUnit4?)?((Class)?Runner|Extension)$/.exec(extension)?.[1];
  return [library ? literal(`with ${library}`) : meaning('other', '@', [meaning('name', name), ...values])];
}

/** The annotations that decide how a declaration is run, in an order of their own. */
export const optionsOf = (context: Context, owner: SyntaxNode): Meaning[] =>
  annotationsOf(owner)
    .sort((a, b) => Number(annotationName(a) > annotationName(b)) - Number(annotationName(a) < annotationName(b)))
    .flatMap((mark) => optionOf(context, mark, owner));

/** What the annotations of a test ask beyond its steps: a time limit, and a number of repetitions. */
export function demandsOf(context: Context, test: SyntaxNode): Meaning[] {
  const settingsIn = (name: RegExp) => settingsOf(annotated(test, name)[0]);
  const [limit, repeated] = [settingsIn(/^Timeout$/), settingsIn(/^RepeatedTest$/)];
  const [time, times] = [limit.get('value') ?? settingsIn(/^Test$/).get('timeout'), repeated.get('value')];
  const checks: Meaning[] = [];
  if (time) {
    const unit = limit.has('value') ? simpleNameOf(limit.get('unit')) || 'SECONDS' : 'MILLISECONDS';
    const value = compared(context.expression(time));
    const total = Number(value.label) * (MILLISECONDS[unit] ?? Number.NaN);
    checks.push(
      check('within', true, [
        literal('time'),
        Number.isNaN(total) ? meaning('other', unit, [value]) : literal(String(total)),
      ]),
    );
  }
  if (times) checks.push(check('repeats', true, [literal('runs'), context.expression(times)]));
  return checks;
}
