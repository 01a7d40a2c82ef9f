import { unlessEmpty } from '../../../syntax/content.ts';
import type { Unit } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { boundBy, parametersOf } from './bindings.ts';
import { calledName, dottedName, leadingName, statementsIn } from './nodes.ts';

// What a statement does as its file loads decides which tests it can affect.

/** Names whose value the runner reads. */
const RUNNER_NAME =
  /^(pytestmark|pytest_plugins|failureException|__test__|__unittest\w*|(setUp|tearDown|setup|teardown)\w*)$/;
/** A call to one of these changes the world for tests that never name its result. */
const ALTERING =
  /^((pytest\.)?(importorskip|exit)|pytest\.skip|sys\.exit|setattr|exec|globals|os\.(putenv|environ\.(update|setdefault|pop)))$/;
const MUTATING =
  /^\w+(\.\w+)*\.(append|extend|insert|pop|remove|clear|update|add|discard|setdefault|popitem|sort|reverse)$/;

const rootOf = (node: SyntaxNode | undefined): string | undefined => leadingName(node).split('.')[0] || undefined;

function callsIn(statement: SyntaxNode): SyntaxNode[] {
  return findAll(
    statement,
    ({ type }) => type === 'call',
    ({ type }) => type !== 'lambda',
  );
}

function alters(call: SyntaxNode): boolean {
  const callee = child(call, 'function');
  const startsPatch = calledName(call) === 'start' && /\bpatch\b/.test(leadingName(callee));
  return startsPatch || ALTERING.test(dottedName(callee) ?? '');
}

/** The first name of which a simple statement sets a member or an item. */
function writtenBy(statement: SyntaxNode): string | undefined {
  const targets = findAll(
    statement,
    ({ type }) => type === 'assignment',
    ({ type }) => /^(expression_statement|assignment)$/.test(type),
  );
  const isMember = ({ type }: SyntaxNode): boolean => type === 'attribute' || type === 'subscript';
  return rootOf(targets.flatMap((each) => findAll(child(each, 'left') as SyntaxNode, isMember))[0]);
}

export function simpleTraits(statement: SyntaxNode): Pick<Unit, 'role' | 'amends' | 'isAlias' | 'calls' | 'fileWide'> {
  const [expression] = partsOf(statement);
  const names = /^(assignment|type_alias_statement)$/.test(
    (statement.type === 'expression_statement' ? expression : statement)?.type ?? '',
  )
    ? boundBy(statement)
    : [];
  if (names.some((name) => RUNNER_NAME.test(name))) return { role: 'effect' };
  // The body of a class runs as its file loads, so what it does there reaches the tests of other classes.
  if (callsIn(statement).some(alters)) return { role: 'effect', fileWide: true };
  const written = writtenBy(statement);
  if (written) return { role: 'effect', amends: written, fileWide: true };
  const calls = callsIn(statement).flatMap((call) => dottedName(child(call, 'function')) ?? []);
  if (names.length > 0)
    return {
      role: 'declaration',
      amends: calls.find((name) => MUTATING.test(name))?.split('.')[0],
      isAlias: dottedName(child(expression, 'right')) !== undefined || undefined,
      calls: unlessEmpty(calls),
    };
  // It only adds the tests of a feature.
  if (/(^|\.)scenarios$/.test(calls[0] ?? '')) return { role: 'declaration' };
  const root = /^(expression|delete)_statement$/.test(statement.type) ? rootOf(expression) : undefined;
  return { role: 'effect', amends: calls.includes(root ?? '') ? undefined : root, fileWide: true };
}

/** Whether calling a function patches something outside it. */
export function setsUp(definition: SyntaxNode): boolean {
  const body = statementsIn(definition);
  const header = [child(definition, 'name'), ...parametersOf(definition)];
  const own = new Set([undefined, ...header.map((name) => name?.value), ...body.flatMap(boundBy)]);
  return body.some((each) => !own.has(writtenBy(each)) || callsIn(each).some(alters));
}
