import { asSetting, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { callOf, stringOf } from '../outline/nodes.ts';
import type { Context } from './context.ts';
import { ginkgoCall } from './ginkgo.ts';
import { handleMethod, isHandle, isSuite } from './handles.ts';
import {
  CHANGES_ITS_ARGUMENT,
  CHANGES_THE_PROCESS,
  ENDS_THE_RUN,
  importOf,
  ONLY_READS,
  standardCallee,
  standardName,
} from './library.ts';

/** The names of functions that are called for what they change, and of methods that are called for their answer. */
export const ACTION =
  /^([mM]ust)?([sS](et|tore|ave|eed)|[aA]dd|[rR]e(set|move|gister)|[wW]rite|[pP](ut|ush|op)|[dD]elete|[cC]lear|[iI]nsert|[uU]pdate)(?![a-z])/;
const QUESTION = /^(Valid|Check|Verify|Err|Is|Has|Get|Ping|Parse|Match|Find|Lookup|Unwrap|Expectations)/;
const SAYS_SOMETHING =
  /^(len|cap|string|u?int\d*|float\d+|String|GoString|Error|Name|Len|Bytes|Get|Header|Result|Diff)$/;
const CHECKS = /assert|check|expect|require|verify|equal|compare|^(ok|eq|is|want)$/i;
const ROUTE = /^(Get|Head|Post|Put|Patch|Delete|Options|Connect|Trace|Any|Handle|HandleFunc|Mount|Route)$/i;
const FALLBACK = /^(NotFound|MethodNotAllowed|NoRoute|NoMethod)$/;

const isCall = ({ type }: SyntaxNode): boolean => type === 'call_expression';

/** The calls in a message or a log line that may do more than fill it in. */
export function callsWithin({ code, expression }: Context, nodes: readonly SyntaxNode[]): Meaning[] {
  const mayAct = (node: SyntaxNode): boolean =>
    isCall(node) && !SAYS_SOMETHING.test(callOf(node).method) && !ONLY_READS.test(standardCallee(code, node));
  return nodes.flatMap((node) => findAll(node, mayAct, (each) => !mayAct(each))).map(expression);
}

/** Whether code that runs on the way to a failure could still avert it, by a skip. */
export function mayAvert({ code }: Context, nodes: readonly SyntaxNode[]): boolean {
  const reachesHandle = (node: SyntaxNode): boolean => {
    if (!isCall(node)) return node.type === 'func_literal';
    const callee = child(node, 'function') as SyntaxNode;
    const isClosure = callee.type === 'identifier' && isLocalTo(code.root, code.resolve(callee));
    const { receiver, method, args } = callOf(node);
    return (
      isClosure ||
      ENDS_THE_RUN.test(standardName(code, callee)) ||
      method.startsWith('Skip') ||
      (isSuite(code, receiver) && method !== 'T') ||
      args.some((each) => isHandle(code, each))
    );
  };
  return nodes.some((node) => findAll(node, reachesHandle).length > 0);
}

/** Whether a call that gives back only an error is made for what it does, as `cart.Add(1)` is. */
export function isAction({ code }: Context, node: SyntaxNode): boolean {
  if (!isCall(node)) return false;
  const { receiver, method } = callOf(node);
  const isFunction = !receiver || (!!importOf(code, receiver) && !standardCallee(code, node));
  return isFunction ? ACTION.test(method) : !QUESTION.test(method);
}

function subtest(context: Context, [title, body]: readonly SyntaxNode[]): Meaning {
  const run = context.expression(body as SyntaxNode);
  const titles = context.titlesMatter || mayAvert(context, [title as SyntaxNode]) ? [title as SyntaxNode] : [];
  return meaning('test', '', [
    ...titles.map(context.expression),
    run.kind === 'function' ? run : steps([meaning('call', '', [run])]),
  ]);
}

/** `t` is left out of the arguments, as it is left out of the parameters. */
export function call(context: Context, node: SyntaxNode, isStep = false): Meaning {
  const ofGinkgo = ginkgoCall(context, node);
  if (ofGinkgo) return ofGinkgo;
  const { code, expression } = context;
  const callee = child(node, 'function') as SyntaxNode;
  const { receiver, method, args } = callOf(node);
  const [asked, standard] = [handleMethod(code, node), standardName(code, callee)];
  if (method === 'Run' && args.length === 2 && (asked || isSuite(code, receiver))) return subtest(context, args);
  const given = args.filter((each) => !isHandle(code, each));
  const values = given.map(expression).map((value) => {
    const isLent = value.kind === 'other' && value.label === '&' && /^(name|member)$/.test(value.parts[0]?.kind ?? '');
    return isLent ? meaning('mutation', 'pointer', value.parts) : value;
  });
  const builtIn = !receiver && !code.resolve(callee) ? method : '';
  // The body of a recorder is a buffer, whose text is its bytes.
  const [only] = builtIn === 'string' ? values : [];
  const [bytes] = only?.kind === 'call' ? only.parts : [];
  if (bytes?.label === 'Bytes' && bytes.parts[0]?.label === 'Body')
    return meaning('call', '', [{ ...bytes, label: 'String' }]);
  const isHanded = given.length < args.length;
  if (
    /^Skip(f|Now)$/.test(method) ||
    /^(Skip|ExpectFailure|Succeed(Now)?)$/.test(asked) ||
    (isHanded && /skip/i.test(`${receiver?.value}${method}`))
  )
    return meaning('skip', '', isHanded ? [expression(callee), ...values] : []);
  if (ENDS_THE_RUN.test(standard)) return meaning('skip', standard, values);
  if (builtIn === 'recover' || /^(Setenv|Chdir)$/.test(asked))
    return asSetting(meaning('patch', 'scoped', [meaning('other', method, values)]), builtIn !== 'recover');
  if (CHANGES_THE_PROCESS.test(standard))
    return asSetting(meaning('patch', standard, values), /^(os|log)\./.test(standard));
  if (builtIn === 'new' && standardName(code, args[0]) === 'testing.T') return meaning('patch', 'testing.T');
  if (CHANGES_ITS_ARGUMENT.test(standard) || /^(copy|delete|clear|close)$/.test(builtIn))
    return meaning('mutation', standard || builtIn, values);
  // A request is as harmless as any call whose answer is checked. It is the recorder that changes.
  if (receiver && method === 'ServeHTTP') return meaning('mutation', method, [...values, expression(receiver)]);
  // A step is known to be made for what it does. Inside a check or a value, only its name tells.
  const addsTime = method === 'Add' && /time\.|Second|Minute|Hour/.test(code.text.slice(callee.end, node.end));
  if (receiver && !isStep && ACTION.test(method) && !addsTime && !importOf(code, receiver))
    return meaning('mutation', method, [expression(receiver), ...values]);
  const isNew = /^(make|new)$/.test(builtIn) || /^[nN]ew(?![a-z])/.test(method) || asked === 'TempDir';
  // A helper of another package is found by its own name.
  const head =
    isHanded && receiver && importOf(code, receiver) && !standard
      ? [meaning('name', method), expression(receiver)]
      : [expression(callee)];
  return meaning('call', isNew ? 'new' : '', [...head, ...values]);
}

/** A call whose result is not used. */
export function callStep(context: Context, node: SyntaxNode): Meaning {
  const { code, expression } = context;
  const { receiver, method, args } = callOf(node);
  const path = /^(?:[A-Z]+ )?\/([\w.-]+(?=\/|$))?/.exec(stringOf(args[0]) ?? '');
  const isRoute = (path && args.length > 1 && ROUTE.test(method)) || (args.length === 1 && FALLBACK.test(method));
  if (receiver && isRoute && !importOf(code, receiver))
    return meaning('route', path?.[1] ?? '', [expression(receiver), meaning('other', method), ...args.map(expression)]);
  if (handleMethod(code, node) === 'Add') return meaning('test', 'seed', [meaning('list', '', args.map(expression))]);
  // gocheck's, whose last argument may be a message.
  if (/^(Assert|Check)$/.test(handleMethod(code, node)) && !mayAvert(context, args)) {
    const given = args.filter((each) => callOf(each).method !== 'Commentf').map(expression);
    return meaning('check', 'helper', [meaning('call', '', [meaning('other', 'Assert'), ...given])]);
  }
  const made = call(context, node, true);
  const isHelper = made.parts[0]?.kind === 'name' && args.some((each) => isHandle(code, each));
  const isCheck = isHelper && [method, receiver?.value ?? ''].some((name) => CHECKS.test(name));
  return made.kind === 'call' && isCheck ? meaning('check', 'helper', [made]) : made;
}
