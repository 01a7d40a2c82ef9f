import { memoize } from '../../base/collections.ts';
import { folderOf, foldersAbove } from '../../base/paths.ts';
import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkNames } from '../tree-sitter/names.ts';

const TYPES = ['class', 'struct', 'interface', 'record', 'enum', 'delegate'];

const MAX_BRANCHES = 4;

/** An `#if` may cut a declaration in two, which no grammar can follow. So there is one text for each first branch, second branch and so on. */
function readings(text: string): string[] {
  const open: { branches: number }[] = [];
  let within: (readonly [condition: { branches: number }, branch: number])[] = [];
  let most = 1;
  const lines = text.split('\n').map((line) => {
    const directive = /^\s*#\s*(if|elif|else|endif|pragma)\b/.exec(line)?.[1];
    if (!directive) return { line, within };
    if (directive === 'if') open.push({ branches: 0 });
    if (directive === 'endif') open.pop();
    const current = open.at(-1);
    if (current && /^(if|el)/.test(directive)) most = Math.max(most, ++current.branches);
    within = open.slice(0, MAX_BRANCHES).map((condition) => [condition, condition.branches]);
    return { line: '', within };
  });
  return Array.from({ length: Math.min(most, MAX_BRANCHES) }, (_, index) =>
    lines
      .map((each) =>
        each.within.every(([{ branches }, branch]) => branch === Math.min(index + 1, branches)) ? each.line : '',
      )
      .join('\n'),
  );
}

export const cSharp: Declaration = {
  name: 'c-sharp',
  extensions: ['.cs'],
  separator: '.',
  genericNames: true,
  readings,
  query: `
    (file_scoped_namespace_declaration name: (_) @package)
    (namespace_declaration name: (_) @name) @scope
    ${TYPES.map((type) => `(${type}_declaration name: (_) @define) @scope`).join('\n')}
    (_ (modifier "partial") name: (identifier) @part body: (declaration_list))
    (using_directive !name [(identifier) (qualified_name)] @open)
    (using_directive "global" !name [(identifier) (qualified_name)] @open.global)
    (using_directive name: (_) @alias [(identifier) (qualified_name)] @bind)
    (method_declaration name: (_) @extension parameters: (parameter_list . (parameter (modifier) @_this)) (#eq? @_this "this"))
    (base_list (_) @inherits)
    (invocation_expression function: (_) @calls)
    (invocation_expression function: (member_access_expression name: [(identifier) @member (generic_name (identifier) @member)]))
    (member_binding_expression name: (identifier) @member)
    (object_creation_expression type: (_) @calls)
    (attribute name: (_) @attribute)
    (_ type: (_) @references)
    (method_declaration returns: (_) @references)
    (type_argument_list (_) @references)
    (_ name: (identifier) @local)
    (identifier) @mention`,
  link(workspace) {
    const projects = new Set(
      [...workspace.snapshot.files.keys()].filter((path) => path.endsWith('.csproj')).map(folderOf),
    );
    const unitOf = memoize((path: string) => foldersAbove(path).find((folder) => projects.has(folder)) ?? '');
    return linkNames(workspace, { scopes: 'all', spread: true, unitOf });
  },
};
