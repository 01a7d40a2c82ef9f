import type { SyntaxNode, SyntaxTree } from './tree.ts';

/** The types that a grammar gives to each kind of node that matters to a call. */
export interface CallSyntax {
  /** Its first child is what it calls. */
  readonly call: RegExp;
  /** Its first child is the owner, and its last the member. */
  readonly member: RegExp;
  readonly string: RegExp;
  readonly function: RegExp;
  /** It gives a value to a variable. */
  readonly assignment: RegExp;
  /** It gives a value to a key. */
  readonly pair?: RegExp;
}

export interface Value {
  /** Its code with no layout, and each string as `""`. */
  readonly code: string;
  /** The text of its strings, with `HOLE` wherever something else is put in. */
  readonly wording: string;
  /** Made of strings and UPPER_CASE names alone. */
  readonly isConstant: boolean;
  /** Put together from strings and other values. */
  readonly isBuilt: boolean;
}

export interface Call {
  /** Dotted, and under the module's own name where an import gave it another. A method of an expression starts with a dot. */
  readonly callee: string;
  /** An argument by position. A plain name stands for what was last assigned to it. */
  argument(position: number): Value | undefined;
  /** All of its arguments as written. */
  written(): Value;
}

/** Is shown each call and each setting, with the offset of its last name. */
export interface CallWatcher {
  call(offset: number, call: Call): void;
  setting(offset: number, name: string, value: () => Value): void;
}

export const HOLE = '\0';

/** Limits on how far one value is read, which keep a scan linear. */
const MAX_NODES = 1000;
const MAX_ADDITIONS = 50;
const NAME = /^identifier$/i;
const VARIABLE = /^(?!(_*[A-Z][A-Z\d_]+|__\w+)$)[\p{L}_$]/u;
const FORMAT_FIELD = /(?<!%)%(\(\w+\))?[svq]|\{\w*\}/g;
const LAYOUT = /\/\*.*?\*\/|(\/\/|#)[^\n]*|[\s\\]/gs;

function inFields(node: SyntaxNode, fields: RegExp): SyntaxNode[] {
  const isList = (each: SyntaxNode): boolean => /^(argument_list|expression_list|literal_element)$/.test(each.type);
  const found = node.children.flatMap((each) => (!fields.test(each.field) ? [] : isList(each) ? each.children : each));
  return found.filter(({ type }) => type !== 'token');
}

function readValue(text: string, syntax: CallSyntax, parts: readonly SyntaxNode[], joiner: string): Value {
  let [code, wording, hasVariable, hasTemplate, budget] = ['', '', false, false, MAX_NODES];
  const readString = (node: SyntaxNode): void => {
    code += '""';
    if (node.children.length === 0) wording += text.slice(node.start + 1, node.end - 1);
    for (const piece of node.children) {
      if (/^(TemplateElement|string_content)$/.test(piece.type)) wording += piece.value;
      else if (!/^string_(start|end)$/.test(piece.type)) {
        // A tag, as in sql`…`, gets the values apart from the text.
        hasTemplate ||= node.field !== 'quasi';
        read(piece);
        code += '""';
      }
    }
  };
  const read = (node: SyntaxNode): void => {
    if (budget-- < 0) return;
    if (syntax.string.test(node.type)) {
      readString(node);
    } else if (node.children.length === 0) {
      const word = text.slice(node.start, node.end);
      code += word;
      if (!VARIABLE.test(word)) return;
      hasVariable = true;
      if (!wording.endsWith(HOLE)) wording += HOLE;
    } else {
      // Not every grammar has nodes for signs.
      let covered = node.start;
      for (const each of node.children) {
        if (budget < 0) return;
        if (each.start < covered) continue;
        code += text.slice(covered, each.start).replace(LAYOUT, '');
        read(each);
        covered = each.end;
      }
      code += text.slice(covered, node.end).replace(LAYOUT, '');
    }
  };
  for (const [index, part] of parts.entries()) {
    if (index > 0) code += joiner;
    read(part);
  }
  const isFormatted = /""\)?(%|\.format\()|Sprintf\(/.test(code);
  return {
    code,
    wording: isFormatted ? wording.replace(FORMAT_FIELD, HOLE) : wording,
    isConstant: !hasVariable,
    isBuilt: code.includes('""') && hasVariable && (hasTemplate || isFormatted || /""\)?\+|\+""/.test(code)),
  };
}

/**
 * Shows `watcher` the calls and settings of a file. `nameOf` gives the full name behind an imported one. A thorough
 * reading follows a name out of other functions and through `a = a…`, which would raise false alarms if it could open a finding.
 */
export function watchCalls(
  { text, root }: SyntaxTree,
  syntax: CallSyntax,
  nameOf: (node: SyntaxNode) => string | undefined,
  isThorough: boolean,
  watcher: CallWatcher,
): void {
  /** For each function around, innermost last: what each name was last given, with all that `+=` has added since. */
  const scopes = [new Map<string, readonly SyntaxNode[]>()];
  const held = (node: SyntaxNode): readonly SyntaxNode[] =>
    (NAME.test(node.type) && scopes.findLast((scope) => scope.has(node.value))?.get(node.value)) || [node];
  const lastName = (node: SyntaxNode): SyntaxNode => (syntax.member.test(node.type) && node.children.at(-1)) || node;
  const dotted = (node: SyntaxNode): string => {
    if (syntax.member.test(node.type)) return `${dotted(node.children[0] as SyntaxNode)}.${lastName(node).value}`;
    return nameOf(node) ?? (NAME.test(node.type) ? node.value : '');
  };

  function readCall(node: SyntaxNode, callee: SyntaxNode): void {
    const args = inFields(node, /^arguments$/);
    watcher.call(lastName(callee).start, {
      callee: dotted(callee),
      argument: (position) => args[position] && readValue(text, syntax, held(args[position]), '+'),
      written: () => readValue(text, syntax, args, ','),
    });
  }

  function readAssignment(node: SyntaxNode): void {
    const [targets, values] = [inFields(node, /^(left|id|name|key)$/), inFields(node, /^(right|init|value)$/)];
    const isAddition =
      node.value === '+=' || node.children.some(({ field, value }) => field === 'operator' && value === '+=');
    for (const [index, target] of targets.entries()) {
      const value = values.length === targets.length ? values[index] : undefined;
      const name = lastName(target);
      if (value) watcher.setting(name.start, name.value, () => readValue(text, syntax, [value], ''));
      if (!NAME.test(target.type) || !syntax.assignment.test(node.type)) continue;
      const keeps =
        isAddition || (isThorough && /^[\w$]+/.exec(text.slice(value?.start, value?.end))?.[0] === name.value);
      const before = keeps ? held(target).slice(0, MAX_ADDITIONS) : [];
      const owner = isAddition ? scopes.findLast((scope) => scope.has(name.value)) : undefined;
      (owner ?? scopes.at(-1))?.set(name.value, [...before, value ?? target]);
    }
  }

  function read(node: SyntaxNode, isParameter: boolean): void {
    const [first] = node.children;
    if (!first) {
      if (isParameter && NAME.test(node.type)) scopes.at(-1)?.set(node.value, [node]);
      return;
    }
    const isFunction = syntax.function.test(node.type);
    if (isFunction && !isThorough) scopes.push(new Map());
    for (const each of node.children) read(each, isFunction ? /^param/.test(each.field) : isParameter);
    if (isFunction && !isThorough) scopes.pop();
    if (syntax.call.test(node.type)) readCall(node, first);
    else if (syntax.assignment.test(node.type) || syntax.pair?.test(node.type)) readAssignment(node);
  }

  read(root, false);
}
