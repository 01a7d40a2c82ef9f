import { lineFinder } from '../../../base/line-ends.ts';
import { child, childrenIn, findAll, type SyntaxNode, type SyntaxTree, visit } from '../../../syntax/tree.ts';
import { type Entry, type IsWanted, PROJECT } from '../../config/entries.ts';

const isString = (node: SyntaxNode | undefined): boolean => node?.type === 'StringLiteral';
const isUse = ({ type, field }: SyntaxNode): boolean => type === 'Identifier' && !/^(key|property)$/.test(field);

/** The entries of a config in JavaScript or TypeScript. A constant counts where it is used. */
export function codeEntries({ root, text }: SyntaxTree, isWanted: IsWanted): Entry[] {
  const lineOf = lineFinder(text);
  const constants = new Map<string, SyntaxNode>();
  for (const declarator of root.children.flatMap((each) => (each.value === 'const' ? each.children : []))) {
    const [id, init] = [child(declarator, 'id'), child(declarator, 'init')];
    const isImport = findAll(declarator, (node) => isUse(node) && node.value === 'require').length > 0;
    if (id?.type === 'Identifier' && init && !isImport) constants.set(id.value, init);
  }

  const declared = root.children.filter(({ type }) => type === 'FunctionDeclaration');
  const functions = new Map(declared.map((each) => [child(each, 'id')?.value, each]));

  function literalsOf(value: SyntaxNode): Pick<Entry, 'values' | 'regexes' | 'isPartial'> {
    const found = { values: [] as string[], regexes: [] as string[], isPartial: false };
    const reached = new Set([value]);
    for (const each of reached)
      visit(each, (node, parent) => {
        const constant = isUse(node) && constants.get(node.value);
        if (constant) reached.add(constant);
        else if (node.type === 'Identifier') found.isPartial = true;
        else if (node.type === 'RegExpLiteral')
          found.regexes.push(text.slice(node.start + 1, node.end).replace(/\/\w*$/, ''));
        else if (node.type === 'TemplateLiteral') found.values.push(childrenIn(node, 'quasis').at(-1)?.value ?? '');
        else if (isString(node))
          found.values.push(continuesPath(node, parent) ? `${found.values.pop()}/${node.value}` : node.value);
      });
    return found;
  }

  /** The lists that a value may be: its own, those of a choice, or those that a function of the file returns. */
  function listsIn(value: SyntaxNode | undefined, seen = new Set<SyntaxNode>()): SyntaxNode[] {
    if (!value || seen.size === seen.add(value).size) return [];
    if (value.type === 'ArrayExpression') return [value];
    const returned = findAll(value, ({ type }) => type === 'ReturnStatement').flatMap(({ children }) => children);
    const arms = ['consequent', 'alternate', 'callee', 'body'].map((field) => child(value, field));
    const next = isUse(value) ? [constants.get(value.value) ?? functions.get(value.value)] : [...arms, ...returned];
    return next.flatMap((each) => listsIn(each, seen));
  }

  const entries: Entry[] = [];
  const followed = new Set<string>();
  const values = new Set(constants.values());
  function read(start: SyntaxNode, section: string, project?: number): void {
    visit(start, (node) => {
      const [constant, route] = [isUse(node) && constants.get(node.value), `${node.value} ${section} ${project}`];
      if (constant && !followed.has(route) && followed.add(route)) read(constant, section, project);
      if (node.type === 'VariableDeclarator') return !values.has(child(node, 'init') as SyntaxNode);
      const [name = '', value] = [child(node, 'key')?.value, child(node, 'value')];
      if (node.type !== 'ObjectProperty' || !value) return true;
      const lists = name === 'projects' ? listsIn(value) : [];
      if (lists.length > 0) {
        for (const item of lists.flatMap(({ children }) => children)) {
          if (entries.some((entry) => entry.project === item.start)) continue;
          entries.push({
            section,
            name: PROJECT,
            values: isString(item) ? [item.value] : [],
            line: lineOf(item.start),
            project: item.start,
          });
          read(item, name, item.start);
        }
        return false;
      }
      if (isWanted(name, section) && !(value.type === 'BooleanLiteral' && value.value === 'false'))
        entries.push({ section, name, line: lineOf(node.start), project, ...literalsOf(value) });
      read(value, name, project);
      return false;
    });
  }
  read(root, '');
  return entries;
}

/** The `'boot.js'` of `join(here, 'tools', 'boot.js')`. */
function continuesPath(node: SyntaxNode, call: SyntaxNode | undefined): boolean {
  const callee = child(call, 'callee');
  const isJoin = /^(join|resolve)$/.test((child(callee, 'property') ?? callee)?.value ?? '');
  return isJoin && isString(call?.children[call.children.indexOf(node) - 1]);
}
