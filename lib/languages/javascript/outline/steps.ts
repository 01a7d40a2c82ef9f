import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import { outerName } from './load-time.ts';
import { argumentsOf, chainOf, expressionOf, forEachCallback, leadingName, oneOf, stringOf } from './nodes.ts';
import type { Script } from './script.ts';

// A loop or a condition does what the statements inside it do.

const isGroup = oneOf(
  'BlockStatement IfStatement ForStatement ForInStatement ForOfStatement TryStatement CatchClause SequenceExpression',
);
const isOtherBranch = oneOf('WhileStatement DoWhileStatement SwitchStatement');
const STEP_FIELDS = new Set(['body', 'consequent', 'alternate', 'block', 'handler', 'finalizer', 'expressions']);

/** Whether a statement runs its blocks on the spot, so that a hook in them joins the suite around it. */
export function runsInPlace(statement: SyntaxNode): boolean {
  return isGroup(statement) || isOtherBranch(statement) || !!forEachCallback(expressionOf(statement));
}

const targetOf = (step: SyntaxNode): SyntaxNode =>
  (step.type === 'AssignmentExpression' && child(step, 'left')) || step;

/** The simple statements in one. A declaration is no step, and a callback that acts on items acts on their list. */
function stepsOf(script: Script, statement: SyntaxNode): SyntaxNode[] {
  const node = expressionOf(statement) as SyntaxNode;
  if (node.type === 'VariableDeclaration' && node.value !== 'var') return [];
  if (isGroup(node)) return node.children.flatMap((each) => (STEP_FIELDS.has(each.field) ? stepsOf(script, each) : []));
  const body = child(forEachCallback(node), 'body');
  const steps = body && stepsOf(script, body);
  return !steps || steps.some((step) => isLocalTo(node, script.resolve(chainOf(targetOf(step)).head))) ? [node] : steps;
}

export interface Action {
  /** The name that it acts on: `app` in `app.use(…)`. */
  readonly subject: string | undefined;
  /** The dotted name that it starts with. */
  readonly callee: string | undefined;
}

/** What a statement acts on and what it calls, each as far as all of its steps agree. */
export function actionOf(script: Script, statement: SyntaxNode): Action {
  const actions = stepsOf(script, statement).map((step): Action => {
    const [name, chain] = [outerName(script, statement, targetOf(step)), chainOf(targetOf(step))];
    const acts = targetOf(step) !== step || (chain.links[0] ?? '()') !== '()';
    return { subject: acts ? name : undefined, callee: name && leadingName(chain) };
  });
  const shared = (key: keyof Action) =>
    new Set(actions.map((each) => each[key])).size === 1 ? actions[0]?.[key] : undefined;
  return { subject: shared('subject'), callee: shared('callee') };
}

/** `users` for `app.get('/users/:id', …)`. */
export function routeOf(statement: SyntaxNode): string | undefined {
  const call = expressionOf(statement) as SyntaxNode;
  const [{ links }, [first]] = [chainOf(call), argumentsOf(call)];
  const path = first?.type === 'TemplateLiteral' ? first.children[0]?.value : `${stringOf(first)}/`;
  return links.length === 2 && links[0] !== '()' ? /^\/([\w.-]+)\//.exec(path ?? '')?.[1] : undefined;
}
