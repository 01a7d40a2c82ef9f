import { asSetting, holds, literal, type Meaning, meaning, partsIn, textIn } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { calledName, dottedName } from '../outline/nodes.ts';
import { type Context, other } from './context.ts';
import { requestOf } from './django.ts';
import { formatted } from './formats.ts';
import { plainArguments, respelledCall } from './respelling.ts';

const SKIPS =
  /^(pytest\.(skip|xfail|importorskip|exit)|unittest\.(case\.)?(skip\w*|SkipTest|expectedFailure)|django\.test\.(testcases\.)?skip\w+DBFeature|sys\.exit|os\._exit|exit|quit|SystemExit|(flaky\.)?flaky|(tenacity|retry|retrying)\.retry)(\.|$)|(^|\.)mark\.(skip|skipif|xfail|flaky)$/;
const PATCHES =
  /^(unittest\.mock\.patch(\.\w+)?|setattr|delattr|exec|eval|globals|locals|vars|os\.(putenv|unsetenv|chdir)|sys\.set\w+|importlib\.reload|warnings\.(simplefilter|filterwarnings)|freezegun\.freeze_time|time_machine\.travel|django\.test\.(utils\.)?(override|modify)_settings|django\.utils\.(translation|timezone)\.(override|activate))$/;
const PATCHING_METHODS =
  /^(monkeypatch\.\w+|self\.(modify_)?settings|(\w+_)?mocker\.(patch|spy)(\.\w+)?)$|(^|\.)(setattr|delattr|setitem|delitem|setenv|delenv|__(set|del)(attr|item)__)$/;
const SETTINGS = /(^|\.)(setenv|delenv|putenv|unsetenv|chdir|freeze_time|travel)$/;
/** To replace these gives the code under test other surroundings, and takes none of it away. */
const SURROUNDINGS = /^(time\.(sleep|time|monotonic)|asyncio\.sleep|sys\.(argv|stdin))$/;
const MUTATES =
  /^(append(left)?|extend|insert|pop(left|item)?|remove|clear|update|add|discard|setdefault|sort|reverse|reset(_mock)?|configure_mock|readouterr|write(_text|_bytes)?|unlink)$/;
/** What changes who a test client's later requests come from. */
const SIGNS_IN = /(^|\.|_)client\.(a?(force_)?log(in|out)|force_authenticate|credentials)$/;
/** These may use up an iterator. */
const CONSUMES = /^(for_in_clause|list_splat)/;
const READS = /^(len|repr|str|type|int|float|bool|id|dir|format|isinstance)$/;
const ASKS = /^(callable|isinstance|issubclass|len|type|id)$/;
const READING_METHODS = /^(format|decode|strip|keys|values|items|json|dumps|getvalue)$/;

export const isEnvironment = (part: Meaning | undefined): boolean => (part?.origin ?? textIn(part)) === 'os.environ';

export const isSkip = (node: SyntaxNode | undefined, { origins }: Context): boolean => SKIPS.test(origins.of(node));

/** Whether working a value out leaves everything as it was. */
export function isInert(value: Meaning): boolean {
  const reads = ({ parts: [callee] }: Meaning): boolean =>
    callee?.kind === 'member'
      ? READING_METHODS.test(callee.label)
      : callee?.kind === 'name' && !callee.binding && READS.test(callee.label);
  return (
    !holds(value, 'skip', 'patch', 'assign', 'declare', 'mutation', 'check') &&
    partsIn(
      value,
      ({ kind, label }) => (kind === 'exit' && label !== 'return') || (kind === 'other' && CONSUMES.test(label)),
    ).length === 0 &&
    partsIn(value, ({ kind }) => kind === 'call').every(reads)
  );
}

/** Whether the `ids` of a table only name its rows. A function among them is called as the tests are collected. */
export const onlyNames = (ids: Meaning): boolean =>
  ids.kind === 'name'
    ? READS.test(ids.label) || /^[A-Z_]+$|^ids$|_ids$/.test(ids.label)
    : ids.kind !== 'member' && isInert(ids);

/** Keywords are put in order where that cannot change what any of them is. */
export function argumentsOf(call: SyntaxNode | undefined, context: Context): Meaning[] {
  const all = partsOf(child(call, 'arguments')).map((each) => context.value(each, context));
  const named = all.filter(({ kind }) => kind === 'named');
  // To `dict` and its like, the order of the keywords is the order of the keys.
  if (/dict|^update$/i.test(calledName(call)) || !named.every(isInert) || all.some(({ label }) => /splat/.test(label)))
    return all;
  return [...all.filter(({ kind }) => kind !== 'named'), ...named.sort((a, b) => (a.label < b.label ? -1 : 1))];
}

/** `super(Cart, self)` in a method of `Cart`. */
function isPlainSuper(call: SyntaxNode, { origins, owner }: Context): boolean {
  const [type, instance] = partsOf(child(call, 'arguments'));
  let holder = origins.parentOf(owner);
  while (holder && !/^(class|function)_definition$/.test(holder.type)) holder = origins.parentOf(holder);
  const isOwnClass = holder?.type === 'class_definition' && child(holder, 'name')?.value === type?.value;
  return isOwnClass && instance?.value === partsOf(child(owner, 'parameters'))[0]?.value;
}

/** A skip without its reason. The decorators of unittest are spelled as pytest's marks. */
function skipOf(callee: Meaning, values: readonly Meaning[]): Meaning {
  const parts = values.filter(({ label, parts }) => label !== 'reason' || !parts.every(isInert));
  const [, manner] = /^unittest\.(?:case\.)?skip(If|Unless)$/.exec(callee.label) ?? [];
  const [condition, ...reasons] = parts;
  if (!manner || !condition || !reasons.every(isInert)) return { ...callee, parts };
  return meaning('skip', 'pytest.mark.skipif', [manner === 'If' ? condition : other('not', condition)]);
}

/** A call that is no check. */
export function plainCall(call: SyntaxNode, context: Context): Meaning {
  const node = child(call, 'function');
  const [origin, name, dotted = ''] = [context.origins.of(node), calledName(call), dottedName(node)];
  if (origin === 'super' && isPlainSuper(call, context)) return meaning('call', '', [meaning('name', 'super')]);
  const callee = context.value(node, context);
  const values = plainArguments(origin, callee, argumentsOf(call, context));
  const [object] = callee.kind === 'member' ? callee.parts : [];
  if (callee.kind === 'skip') return skipOf(callee, values);
  if (name === 'skipTest') return meaning('skip', name);
  // A mark that is not written out may be any.
  const mayExcuse = (mark: Meaning): boolean =>
    holds(mark, 'skip') || partsIn(mark, (part) => !!part.origin?.startsWith('pytest.mark.')).length === 0;
  if (/^(add_marker|applymarker)$/.test(name) && values.some(mayExcuse))
    return meaning('skip', name, [callee, ...values]);
  const [owner, key] = values.map((each) => each.origin ?? textIn(each));
  const isSetting =
    SETTINGS.test(origin || name) ||
    isEnvironment(values[0]) ||
    [owner, `${owner}.${key}`].some((each) => SURROUNDINGS.test(each ?? '')) ||
    (origin.startsWith('warnings.') && owner === 'error');
  if (PATCHES.test(origin)) return asSetting(meaning('patch', origin, values), isSetting);
  if (PATCHING_METHODS.test(dotted || name)) return asSetting(meaning('patch', '', [callee, ...values]), isSetting);
  if (object?.kind === 'patch') return meaning('patch', name, [object, ...values]);
  const template = name === 'format' ? textIn(object) : undefined;
  const short = template === undefined ? respelledCall(origin, callee, values) : formatted(template, values);
  if (short) return short;
  if (origin === 'next' && values[0]) return meaning('mutation', origin, values);
  if (object && MUTATES.test(name) && !/^(self|cls)\.\w+$/.test(dotted))
    return meaning('mutation', name, [object, ...values]);
  if (object && SIGNS_IN.test(dotted)) return meaning('mutation', name, [object, ...values]);
  if (/^self\.(async_)?client\.\w+$/.test(dotted)) return meaning('call', '', [callee, ...requestOf(name, values)]);
  if (ASKS.test(origin)) return { ...meaning('call', '', [callee, ...values]), isQuestion: true };
  // A method of the test's own class is a helper like any other, and is found by its name.
  if (object && /^(self|cls)\.\w+$/.test(dotted) && !object.binding)
    return meaning('call', '', [meaning('name', name), literal('self'), ...values]);
  return meaning('call', /^_*[A-Z].*[a-z]/.test(origin.split('.').at(-1) || name) ? 'new' : '', [callee, ...values]);
}

/** A call that only prints or logs. */
export function isOutput(call: SyntaxNode, context: Context): boolean {
  const callee = child(call, 'function');
  const prints = /^(print|pprint\.pp(rint)?)$/.test(context.origins.of(callee));
  const logs = /^_?(logging|logger|log)\.(debug|info|warning|error)$/i.test(dottedName(callee) ?? '');
  if (!context.isUnheard || !(prints || logs)) return false;
  const values = partsOf(child(call, 'arguments'));
  const isKept = (each: SyntaxNode): boolean =>
    child(each, 'name')?.value === 'file' && !/^sys\.std(out|err)$/.test(context.origins.of(child(each, 'value')));
  return !values.some(isKept) && values.every((each) => isInert(context.value(each, context)));
}
