import { asSetting, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { MOCK, MUTATES, WRITES_TO_ARGUMENT } from '../outline/load-time.ts';
import { argumentsOf, bare, calleeName, chainOf, dottedName, isFunction, isMember, keyOf } from '../outline/nodes.ts';
import { routeOf } from '../outline/steps.ts';
import { testCallOf } from '../outline/test-calls.ts';
import type { Reading, Source } from './source.ts';
import { isInert } from './values.ts';

// What a call or a write does beyond giving a value.

/** The names of some matchers that are written out. One of another form may replace what the others are built on. */
function matchersIn([all, more]: readonly Meaning[]): string[] | undefined {
  const isMatcher = ({ kind, label, parts: [value] }: Meaning): boolean =>
    kind === 'named' && /^to[A-Z]\w*$/.test(label) && value?.kind === 'function';
  return all?.kind === 'record' && !more && all.parts.length > 0 && all.parts.every(isMatcher)
    ? all.parts.map(({ label }) => label)
    : undefined;
}

const EXCUSES = /^(skip|todo|fixme|fails?|failing|retries|runOnly|runnable|test|task|expectedStatus|\[\])$/;
const ENDS_RUN = /^(process\.(exit|reallyExit|abort|kill)|Deno\.exit|jest\.retryTimes|pending|skip)$/;
const CATCHES_ALL = /^process\.(on|once|(add|prepend)Listener|removeAllListeners|setUncaught\w+)$/;
/** To listen for these hides no failure. */
const PLAIN_EVENTS = /^(warning|message|SIG[A-Z0-9]+)$/;
const CHANGES_CHECKS = /^(expect\.(extend|add\w+|setState)|chai\.use|vi\.setConfig)$/;
const MORE_MOCKS =
  /^((vi|jest)\.(?!fn$|mocked$|waitFor$|waitUntil$|isMock|get|(import|require)Actual)\w+|sinon\.(replace\w*|mock|restore)|(\w+\.)?mock\.(setter|property|reset|restoreAll|timers\.\w+)|nock)$/;
const SETTINGS = /\.(stubEnv|unstubAllEnvs|\w+Timers\w*|setSystemTime|timers\.\w+)$/;
const CALLS_THROUGH = /^(vi|jest)\.spyOn$/;
const SETS_MOCK = /^mock(Implementation|Re(turn|solved|jected)\w+|Clear|Reset|Restore)(Once)?$/;
const ASSERTS = /^(expect|assert|chai|should)$/;
const LOGS = /^console\.(log|info|debug|warn|error|trace|dir|table|time|timeEnd)$/;
const SETS_TIME = /^(this\.(timeout|slow)|(test|jest|testInfo)\.setTimeout|test\.slow)$/;

const isParameter = ({ resolve }: Source, name: SyntaxNode): boolean => resolve(name)?.node.field === 'params';

/** Whether a name is the first parameter of a test that has no table. */
function isGivenByRunner(source: Source, name: SyntaxNode): boolean {
  const declared = source.resolve(name)?.node;
  const owner = declared && source.parentOf(declared);
  const call = owner && child(owner, 'params') === declared ? source.parentOf(owner) : undefined;
  return !!call && !!testCallOf(source, call) && !chainOf(call).links.some((link) => /^(each|for)$/.test(link));
}

/** Whether an expression is the runner's handle on the test. */
export function isContext(source: Source, node: SyntaxNode | undefined): boolean {
  if (node?.type !== 'Identifier') return node?.type === 'ThisExpression';
  if (!isParameter(source, node)) return source.roles.has(node.value) && !!source.originOf(node);
  return /^(t|ctx|context|testInfo)$/.test(node.value) || isGivenByRunner(source, node);
}

/** As in `await new Promise((done) => setTimeout(done, 5))`. */
function endsWait({ resolve, parentOf }: Source, name: SyntaxNode): boolean {
  const [timer, owner] = [parentOf(name), parentOf(resolve(name)?.node as SyntaxNode)];
  const made = owner && parentOf(owner);
  return (
    /^set(Timeout|Immediate)$/.test(child(timer, 'callee')?.value ?? '') &&
    child(owner, 'body') === timer &&
    made?.type === 'NewExpression' &&
    parentOf(made)?.type === 'AwaitExpression'
  );
}

/** Whether a name is the callback that ends a test. */
export function isDone(source: Source, name: SyntaxNode): boolean {
  if (!isParameter(source, name) || name.field === 'params') return false;
  if (name.value === 'done') return !endsWait(source, name);
  const isCalled = (use: SyntaxNode): boolean => use.field === 'callee' || /^(cb|callback|next)$/.test(use.value);
  return isGivenByRunner(source, name) && source.usesOf(source.resolve(name)).some(isCalled);
}

/** `t.skip`, called or not. `t.test(…)` is read as a subtest before this is asked, and ava's `t.fail` is a check. */
export function isExcuse(source: Source, member: SyntaxNode): boolean {
  const [owner, key] = [bare(member.children[0]), keyOf(member) ?? '[]'];
  return EXCUSES.test(key) && isContext(source, owner) && !(key === 'fail' && owner?.value === 't');
}

const hasOnlyLimits = ({ kind, parts }: Meaning): boolean =>
  kind === 'record' && parts.every(({ label }) => /^(test|hook)Timeout$/.test(label));

/** Whether a statement only prints, or sets how long the test may take. */
export function isAside({ source, read }: Reading, call: SyntaxNode): boolean {
  const { head, links } = chainOf(call);
  if (call.type !== 'CallExpression' || links.length !== 2) return false;
  const name = `${head.type === 'ThisExpression' ? 'this' : head.value}.${links[0]}`;
  const prints = LOGS.test(name) && !source.resolve(head) && !source.watchesConsole();
  const setsLimits = name === 'vi.setConfig' && argumentsOf(call).map(read).every(hasOnlyLimits);
  const isHarmless =
    prints || setsLimits || SETS_TIME.test(name) || (links[0] === 'diagnostic' && isContext(source, head));
  return isHarmless && argumentsOf(call).map(read).every(isInert);
}

/** A write, which is a patch where all code sees what it changes. */
export function writeTo(source: Source, target: SyntaxNode | undefined, write: Meaning): Meaning {
  const chain = target && chainOf(target);
  const origin = chain && source.originOf(chain.head);
  if (!chain || !origin) return write;
  const names = [chain.head.value, origin.original, origin.module.split('/')[0] as string, ...chain.links.slice(0, 1)];
  if (chain.head.value === 'process' && /^exit(Code)?$/.test(chain.links[0] ?? '')) return meaning('skip', '', [write]);
  if (names.some((name) => ASSERTS.test(name))) return meaning('patch', 'checks', [write]);
  if (/^(module|exports)$/.test(chain.head.value)) return write;
  return asSetting(meaning('patch', '', [write]), chain.head.value === 'process' && chain.links[0] === 'env');
}

const isMadeThere = ({ kind, label, parts: [callee] }: Meaning): boolean =>
  /^(record|function)$/.test(kind) ||
  (kind === 'call' &&
    ((label === 'new' && callee?.label !== 'Proxy') ||
      (callee?.label === 'create' && callee.parts[0]?.label === 'Object')));

/** `vi.spyOn(console, 'warn').mockImplementation(…)` replaces nothing of the code under test. */
function silences(call: SyntaxNode): boolean {
  const spy = isMember(call.children[0]) ? call.children[0]?.children[0] : undefined;
  return !!spy && CALLS_THROUGH.test(dottedName(spy.children[0]) ?? '') && argumentsOf(spy)[0]?.value === 'console';
}

/** Gives a call the kind that says what it does. */
export function effectOf(source: Source, node: SyntaxNode, call: Meaning): Meaning {
  const [callee, ...args] = call.parts as [Meaning, ...Meaning[]];
  const [name, method] = [dottedName(node.children[0]) ?? '', calleeName(node)];
  const [first] = argumentsOf(node);
  const { head, links } = chainOf(node);
  if (callee.kind === 'exit') return { ...callee, parts: [meaning('call', '', [...callee.parts, ...args])] };
  const catchesAll = CATCHES_ALL.test(name) && !(first?.type === 'StringLiteral' && PLAIN_EVENTS.test(first.value));
  if (callee.kind === 'skip' || catchesAll) return meaning('skip', '', [call]);
  const isOwnFunction = name === method && isFunction(source.parentOf(source.resolve(head)?.node ?? node));
  if (ENDS_RUN.test(name) && !(isOwnFunction && !isParameter(source, head))) return meaning('skip', '', [call]);
  if (CHANGES_CHECKS.test(name) || name === 'eval')
    return { ...meaning('patch', 'checks', [call]), defines: name === 'expect.extend' ? matchersIn(args) : undefined };
  const isNewMock = /^(vi|jest)$/.test(head.value) && links[0] === 'fn';
  if (MOCK.test(name) || MORE_MOCKS.test(name) || (SETS_MOCK.test(method) && !isNewMock)) {
    const label = CALLS_THROUGH.test(name) ? 'spy' : '';
    return asSetting(
      meaning('patch', ASSERTS.test(first?.value ?? '') ? 'checks' : label, [call]),
      SETTINGS.test(name) || silences(node),
    );
  }
  if (WRITES_TO_ARGUMENT.test(name) && args[0] && !isMadeThere(args[0]))
    return writeTo(source, first, meaning('assign', name, [meaning('member', '', [args[0]]), ...args.slice(1)]));
  if (!isMember(bare(node.children[0])) || callee.kind !== 'member') return call;
  const route = /^(get|post|put|patch|delete|options|head|all|use)$/.test(method) && args.length > 1 && routeOf(node);
  if (route && args.at(-1)?.kind === 'function') return meaning('route', route.toLowerCase(), [callee, ...args]);
  const isOnVariable = !links.slice(0, -1).includes('()') && head.type === 'Identifier';
  const isRequest = method === 'delete' && first?.type === 'StringLiteral' && first.value.startsWith('/');
  return isOnVariable && !isRequest && MUTATES.test(`a.${method}`)
    ? meaning('mutation', method, [...callee.parts, ...args])
    : call;
}
