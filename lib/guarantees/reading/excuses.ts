import { holds, type Meaning, partsIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { textOf } from './alignment.ts';
import { roleOf } from './part-names.ts';

// Code that only keeps a test from running, or from counting, can go with no loss.

/** What only asks about the machine or the language. Any other call in a condition may be the very thing under test. */
const ASKS_MACHINE = /^(testing|os|platform|sys|shutil|runtime|process|System|importlib|hasattr|semver)(\.|$)/;
const ACTS = /\b(system os|popen|spawn|exec|kill|remove|unlink|rm|mkdir|copy|move|write|set|import_module)/i;
const SKIPS = /\b((importor)?skip|assum|retries)/i;

/** Unlike `rootOf`, it looks through no operator, since either side of one may be what is called. */
const startOf = (call: Meaning): Meaning | undefined =>
  call.kind === 'call' || call.kind === 'member' ? call.parts[0] && startOf(call.parts[0]) : call;

const asksMachine = (call: Meaning): boolean =>
  ASKS_MACHINE.test(startOf(call)?.label ?? '') && !ACTS.test(textOf(call.parts[0] as Meaning));

const onlyAsks = (condition: Meaning): boolean =>
  !holds(condition, 'assign', 'declare', 'check', 'function', 'mutation', 'patch') &&
  partsIn(condition, ({ kind }) => kind === 'call').every(asksMachine);

/** A step of the kind `skip` may also end the process, or call a member of the test that has no fixed name. */
function isPlainSkip(step: Meaning): boolean {
  const isOwnCall = ({ kind, parts: [callee] }: Meaning): boolean => kind === 'call' && callee?.kind === 'skip';
  const given = step.parts.flatMap((part) => (isOwnCall(part) ? part.parts.slice(1) : part));
  return step.kind === 'skip' && SKIPS.test(textOf(step)) && given.every(onlyAsks);
}

/** Whether a step does nothing but skip its test, or under some condition take a way out that `leaves` accepts. */
export function onlyExcuses(step: Meaning, leaves = ({ kind }: Meaning): boolean => kind === 'skip'): boolean {
  const [condition, then, otherwise] = step.kind === 'branch' ? step.parts : [];
  const [exit, more] = then?.parts ?? [];
  if (!condition || !exit) return isPlainSkip(step);
  // To end the process is a way to fail as well.
  const mayFail = exit.kind === 'skip' && /exit|abort|kill|quit|fatal|\bfail\b/i.test(textOf(exit));
  return leaves(exit) && !mayFail && !more && !otherwise && onlyAsks(condition);
}

/** The head of a suite that only skips its tests. */
export function isSkippingSuite(part: GuardedPart, meaning: Meaning | undefined): boolean {
  const isHead = roleOf(part) === 'suite' && meaning?.label === '';
  const options = isHead ? meaning.parts.filter(({ kind, parts }) => kind !== 'steps' || parts[0]) : [];
  return options.length > 0 && options.every(({ kind }) => kind === 'skip');
}

/** Such a head, a condition around tests, or a step or a hook that only skips them. */
export function onlySkips(part: GuardedPart, meaning: Meaning | undefined): boolean {
  if (!meaning) return false;
  if (roleOf(part) === 'suite') {
    const [head] = meaning.parts;
    const isCondition = head?.kind === 'branch' || /^if_statement /.test(head?.label ?? '');
    return isCondition
      ? !!head?.parts[0] && onlyAsks(head.parts[0]) && !holds(head, 'check', 'exit')
      : isSkippingSuite(part, meaning);
  }
  if (roleOf(part) !== 'effect') return false;
  if (meaning.kind === 'skip' ? !holds(meaning, 'function') : onlyExcuses(meaning)) return true;
  const [hook, other] = partsIn(meaning, ({ kind }) => kind === 'function');
  const steps = other ? [] : (hook?.parts[1]?.parts ?? []);
  return steps.length > 0 && steps.every((step) => onlyExcuses(step));
}
