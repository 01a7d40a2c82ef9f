import { holds, type Meaning, meaning, rewritten } from '../../../syntax/meaning.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { variableOf } from '../outline/bindings.ts';
import { libraryCalled } from '../outline/names.ts';
import { argumentsOf, nameOf, pathOf, simpleNameOf } from '../outline/nodes.ts';
import { assertion as fluentAssertion, linksOf } from './assertj.ts';
import type { Context } from './context.ts';
import { call, effectsOf } from './expressions.ts';
import { assertion } from './junit.ts';

const SKIPS = /^(assum(e|ing)[A-Z]\w*|abort)$/;
const STUBS = /^(when|given|lenient|reset|mockStatic|mockConstruction|(do|will)[A-Z]\w+)$/;
/** Calls that change what all code sees. */
const PATCHES = /^(System\.(set\w+|clearProperty)|(Locale|TimeZone)\.setDefault|ReflectionTestUtils\.setField)$/;
export const LOGS = /^(System\.(out|err)\.print(ln|f)?|(log|logger|LOG|LOGGER)\.(trace|debug|info|warn|error))$/;

const calleeOf = (node: SyntaxNode): string =>
  [...(pathOf(child(node, 'object')) ?? []), nameOf(node)].join('.').replace(/^java\.\w+\./, '');

/** `verify(mock, times(1))` asks what `verify(mock)` does. */
const withoutOnce = (whole: Meaning): Meaning =>
  rewritten(whole, (part) => {
    const [callee, mock, mode] = part.parts;
    const isOnce =
      callee?.origin === 'mockito verify' && mode?.parts[0]?.origin === 'mockito times' && mode.parts[1]?.label === '1';
    return isOnce && mock ? { ...part, parts: [callee, mock] } : part;
  });

/** A call as a check, a skip or a patch, if it is one of a library that troth knows. */
export function specialCall(context: Context, node: SyntaxNode): Meaning[] | undefined {
  const { code } = context;
  const checks = assertion(context, node) ?? fluentAssertion(context, node);
  if (checks) return checks;
  const [start] = linksOf(node) as [SyntaxNode];
  const [library, name] = [libraryCalled(code, start), nameOf(start)];
  const isExit = /^(System\.exit|Runtime\.getRuntime)$/.test(calleeOf(start)) && /^(exit|halt)$/.test(nameOf(node));
  const kind =
    isExit || (SKIPS.test(name) && (library || !child(start, 'object')) && !/^(assumeThatThrownBy)$/.test(name))
      ? 'skip'
      : (library === 'mockito' && STUBS.test(name)) || PATCHES.test(calleeOf(node))
        ? 'patch'
        : library === 'mockito' && /^(verify\w*|then)$/.test(name)
          ? 'check'
          : undefined;
  if (!kind) return undefined;
  // The links of a chain are no steps of their own.
  const chain = linksOf(node).reduce<Meaning | undefined>(
    (before, link) =>
      before
        ? meaning('call', '', [meaning('member', nameOf(link), [before]), ...argumentsOf(link).map(context.expression)])
        : call(context, link),
    undefined,
  ) as Meaning;
  const asked = argumentsOf(start)
    .filter((each) => each.type !== 'string_literal')
    .map(context.expression);
  if (kind === 'skip') return [meaning('skip', name, start === node ? asked : [chain])];
  return [
    kind === 'check'
      ? meaning('check', 'verify', [meaning('other', 'interaction', [withoutOnce(chain)])])
      : meaning('patch', '', [chain]),
  ];
}

/** The steps of a call that stands as a statement. */
export function callSteps(context: Context, node: SyntaxNode): Meaning[] {
  const { code } = context;
  const isLog = LOGS.test(calleeOf(node)) || (nameOf(node) === 'printStackTrace' && argumentsOf(node).length === 0);
  if (isLog && !/\bset(Out|Err)\b|Capture|Appender/.test(code.text)) return effectsOf(context, argumentsOf(node));
  const special = specialCall(context, node);
  if (special) return special;
  const read = call(context, node);
  const [start] = linksOf(node) as [SyntaxNode];
  const object = child(start, 'object');
  const type = simpleNameOf(object && variableOf(code, object)?.type);
  // These fail the test only later, so none is the like of a plain check.
  const isDeferred =
    /SoftAssertions$|^(ErrorCollector|InOrder)$/.test(type) && /^(assertThat|check|verify)/.test(nameOf(start));
  const isComplete = start !== node || !nameOf(start).startsWith('assertThat');
  return [
    isDeferred && isComplete && !holds(read, 'check')
      ? meaning('check', 'deferred', [meaning('other', 'interaction', [read])])
      : read,
  ];
}
