import { type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, type SyntaxNode } from '../../../syntax/tree.ts';
import {
  argumentsOf,
  bare,
  isCall,
  isFunction,
  isMarked,
  isMember,
  keyOf,
  lastName,
  stringOf,
} from '../outline/nodes.ts';
import { subtestAt } from '../outline/subtests.ts';
import { testCallOf } from '../outline/test-calls.ts';
import { awaiting, functionOf, parametersOf } from './functions.ts';
import type { Reading } from './source.ts';
import { templateTable } from './tables.ts';
import { isInert, isText, numberIn } from './values.ts';

const EXCUSE = /^(skip|todo|fails?|failing|fixme|skipIf|runIf|todoIf|if|ignore|retry|retries|expectFailure)$/;
/** Focus takes nothing from the test that has it. What it takes from the others is found with their exclusions. */
const NO_MATTER = /^(only|timeout|name|annotation|describe|suite|test|it)$/;
const REGISTRAR = /^(default|[xf]?(test|it|specify|describe|suite|context))$/;
const SAME_AS_GLOBAL = /^(|vitest|@jest\/globals|bun:test|mocha)$/;

/** A runner waits for what a test returns, so it is all one whether the last step is returned or awaited. */
function testFunction(reading: Reading, node: SyntaxNode): Meaning {
  const { label, parts } = functionOf(reading, node);
  const [parameters, { parts: steps }] = parts as [Meaning, Meaning];
  const last = steps.at(-1);
  const isReturned = last?.kind === 'exit' && last.label === 'return';
  const body = isReturned ? [...steps.slice(0, -1), ...last.parts.map(awaiting)] : steps;
  return meaning('function', label.replace(/async ?/, ''), [parameters, meaning('steps', '', body)]);
}

function optionsIn(record: Meaning): Meaning[] {
  return record.parts.flatMap((option) => {
    if (option.kind !== 'named') return [option];
    if (NO_MATTER.test(option.label) && isInert(option)) return [];
    if (!EXCUSE.test(option.label)) return [option];
    return /^(false|0)$/.test(option.parts[0]?.label ?? '') ? [] : [meaning('skip', option.label, option.parts)];
  });
}

/** The two ways of `isSlow ? it.skip : it`, which may stand in a variable that is set nowhere else. */
function choicesOf({ source }: Reading, node: SyntaxNode): SyntaxNode[] {
  const binding = node.type === 'Identifier' ? source.resolve(node) : undefined;
  const declarator = binding?.node.field === 'id' ? source.parentOf(binding.node) : undefined;
  const choice = bare(declarator ? child(declarator, 'init') : node);
  if (choice?.type !== 'ConditionalExpression' || source.usesOf(binding).some(({ field }) => field === 'left'))
    return [];
  const ways = choice.children.slice(1).map((each) => bare(each) as SyntaxNode);
  // A variable among them could lead back to this one.
  return ways.every((way) => source.originOf((isMember(way) && way.children[0]) || way)) ? ways : [];
}

/** The modifiers and options that stand before the arguments, as in `it.skipIf(a).each(rows)`. */
function registrarParts(reading: Reading, node: SyntaxNode, marks: string[]): Meaning[] {
  const inner = bare(node.children[0]) as SyntaxNode;
  if (node.type === 'TaggedTemplateExpression')
    return [...registrarParts(reading, inner, marks), ...templateTable(reading, node)];
  if (isCall(node)) {
    const [before, args] = [registrarParts(reading, inner, marks), argumentsOf(node).map(reading.read)];
    return EXCUSE.test(lastName(inner)) ? [...before, meaning('skip', '', args)] : [...before, ...args];
  }
  if (isMember(node)) {
    const [before, key] = [registrarParts(reading, inner, marks), keyOf(node) ?? ''];
    if (EXCUSE.test(key)) return [...before, meaning('skip', key)];
    if (!NO_MATTER.test(key)) marks.push(key);
    return before;
  }
  const [plain, skipped] = choicesOf(reading, node)
    .map((way) => {
      const own: string[] = [];
      return { parts: registrarParts(reading, way, own), marks: own };
    })
    .sort((a, b) => a.parts.length - b.parts.length);
  if (plain?.parts.length === 0 && String(skipped?.parts.map(({ label }) => label)) === 'skip') {
    marks.push(...plain.marks);
    return [meaning('skip', 'if', [reading.read(node)])];
  }
  const { module = '', original = '' } = reading.source.originOf(node) ?? {};
  const isKnown = SAME_AS_GLOBAL.test(module) || /^(node:test|@playwright\/test)$/.test(module);
  if (!isKnown || !REGISTRAR.test(original)) return [reading.read(node)];
  if (!SAME_AS_GLOBAL.test(module)) marks.push(module);
  return original[0] === 'x' ? [meaning('skip', 'skip')] : [];
}

/** The test, subtest or suite that a call registers. */
export function testAt(reading: Reading, node: SyntaxNode): Meaning | undefined {
  const call = testCallOf(reading.source, node);
  if (!call && !subtestAt(reading.source, node)) return undefined;
  const marks: string[] = [];
  const options = registrarParts(reading, bare(node.children[0]) as SyntaxNode, marks);
  // A project's own wrapper may take a number or an object for anything.
  const isWrapper = !!call && options[0]?.kind === 'name' && !reading.source.roles.has(options[0].label);
  const bodies: Meaning[] = [];
  let hasBody = false;
  for (const [at, arg] of argumentsOf(node).entries()) {
    if (isFunction(arg)) {
      const parameters = parametersOf(reading, arg);
      if (!reading.isLeftOut(child(arg, 'body') as SyntaxNode)) bodies.push(testFunction(reading, arg));
      else if (parameters.parts.length > 0 || isMarked(arg, 'generator'))
        options.push(meaning('other', 'given', [parameters]));
      hasBody = true;
      continue;
    }
    const value = reading.read(arg);
    const isTitle =
      at === 0 && value.kind !== 'record' && (isInert(value) || (isText(value) && call?.role === 'suite'));
    const isTimeout = hasBody && !isWrapper && (!Number.isNaN(numberIn(value)) || isDuration(value));
    if (value.kind === 'record' && !isWrapper) {
      options.push(...optionsIn(value));
      hasBody ||= value.parts.some(({ label }) => label === 'fn');
    } else if (!isTitle && !isTimeout) {
      options.push(value);
      hasBody ||= at > 0;
    }
  }
  if (!hasBody) options.push(meaning('skip', 'todo'));
  const title = call ? undefined : stringOf(argumentsOf(node)[0]);
  return { ...meaning('test', marks.sort().join(' '), [...options, ...bodies]), title };
}

const isDuration = (value: Meaning): boolean =>
  (value.kind === 'name' && /timeout/i.test(value.label)) ||
  (value.kind === 'other' && value.label === 'BinaryExpression *' && isInert(value));
