import { contentOfNode, unlessEmpty } from '../../../syntax/content.ts';
import type { Code, Content, Reference, Unit } from '../../../syntax/outline.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, digestOf, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { argumentOf, calledName, dottedName, type Import, importsOf, stringOf } from './nodes.ts';

const NAMES_FIXTURES = /^(usefixtures|getfixturevalue|lazy_fixture|lf)$/;

function sortedImports(node: SyntaxNode): Import[] | undefined {
  return importsOf(node)?.sort((a, b) => (a.alias < b.alias ? -1 : 1));
}

export function digestOfFile(root: SyntaxNode): string {
  return digestOf(root, (node) => {
    const imports = sortedImports(node);
    return imports && JSON.stringify(imports);
  });
}

/** Django finds the files of `fixtures = ['books']` without their folder or extension. */
function fixtureLabelsIn(statement: SyntaxNode): string[] {
  const [assignment] = partsOf(statement);
  if (assignment?.type !== 'assignment' || child(assignment, 'left')?.value !== 'fixtures') return [];
  return findAll(assignment, ({ type }) => type === 'string').flatMap(
    (each) => stringOf(each)?.split('/').at(-1) ?? [],
  );
}

/** What a statement says. `headerOnly` leaves out its blocks, whose statements become units of their own. */
export function contentOf(
  code: Code,
  statement: SyntaxNode,
  headerOnly: boolean,
): Omit<Content, 'line' | 'endLine'> & Pick<Unit, 'requests' | 'steps'> {
  const [uses, requests] = [new Set<string>(), new Set<string>()];
  const modules: Reference[] = [];
  const steps: string[] = [];
  /** The parts of a dotted name that was read whole, and names that stand for no value. */
  const settled = new Set<SyntaxNode | undefined>();

  function addUse(node: SyntaxNode): void {
    const name = dottedName(node);
    const member = child(node, 'attribute');
    settled.add(member);
    if (calledName(child(node, 'object')) === 'super') uses.add(`super.${member?.value}`);
    if (name === undefined || settled.has(node) || name === 'super') return;
    let first = node;
    for (; first.children[0]; first = first.children[0]) for (const part of first.children) settled.add(part);
    const binding = code.resolve(first);
    // The body of a class reads a name from around it until it has assigned its own.
    const isOfClass = binding?.start === first.start && binding.end === first.end;
    if (first.value === 'self' || first.value === 'cls') {
      if (binding?.node !== first) uses.add(name.replace(/^cls/, 'self'));
    } else if (isOfClass || !isLocalTo(statement, binding)) uses.add(name);
  }

  function standIn(node: SyntaxNode): string | undefined {
    const { type } = node;
    if (type === 'identifier' || type === 'attribute' || type === 'dotted_name') addUse(node);
    else if (type === 'keyword_argument' || type === 'keyword_pattern') settled.add(node.children[0]);
    else if (type.endsWith('_definition')) settled.add(child(node, 'name'));
    else if (type === 'block') return headerOnly && node.children[0]?.type !== 'case_clause' ? '' : undefined;
    else if (type === 'call' && NAMES_FIXTURES.test(calledName(node))) {
      for (const each of partsOf(child(node, 'arguments'))) requests.add(stringOf(child(each, 'value') ?? each) ?? '');
      requests.delete('');
    } else if (type === 'call' && calledName(node) === 'execute_steps')
      for (const line of stringOf(argumentOf(node, 0))?.split('\n') ?? [])
        steps.push(line.trim().replace(/^\S+ +/, ''));
    const imports = sortedImports(node);
    for (const { specifier, name } of imports ?? []) modules.push({ specifier, name });
    return imports && JSON.stringify(imports.map(({ name, alias }) => [name, alias]));
  }

  const content = contentOfNode(code.text, statement, { stringOf, standIn });
  return {
    ...content,
    paths: unlessEmpty([...new Set([...(content.paths ?? []), ...fixtureLabelsIn(statement)])]),
    uses: [...uses],
    modules: unlessEmpty(modules),
    requests: unlessEmpty(requests),
    steps: unlessEmpty(steps),
  };
}
