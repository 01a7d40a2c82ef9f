import { nameOf } from '../../base/paths.ts';
import type { Declaration } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

const isLoadPath = (folder: string): boolean => /(^|\/)(lib|spec|test)$/.test(folder);

/** A module is reopened by every file within it, but lives in the file of its name. */
function isHome(path: string, name: string): boolean {
  return nameOf(path).replace(/_|\.rb$/g, '') === name.split('.').at(-1)?.replaceAll('_', '').toLowerCase();
}

const literal = (capture: string): string => `(string . (string_content) @${capture} .)`;

export const ruby: Declaration = {
  name: 'ruby',
  extensions: ['.rb', '.rake', '.gemspec', '.ru'],
  separator: '::',
  query: `
    (call method: (_) @_f arguments: (argument_list ${literal('import')}) (#any-of? @_f "require" "autoload"))
    (call method: (_) @_f arguments: (argument_list ${literal('import.relative')}) (#eq? @_f "require_relative"))
    (module name: (_) @define) @scope
    (class name: (_) @define) @scope
    (assignment left: [(constant) (scope_resolution)] @define)
    (superclass (_) @inherits)
    (call method: (_) @_f arguments: (argument_list [(constant) (scope_resolution)] @inherits) (#any-of? @_f "include" "extend" "prepend"))
    (call receiver: [(constant) (scope_resolution)] @calls)
    [(constant) (scope_resolution)] @references`,
  locate:
    ({ files }) =>
    (from, { specifier, form }) => {
      const file = `${specifier.replace(/\.rb$/, '')}.rb`;
      if (form === 'relative' || specifier.startsWith('.'))
        return (
          files.beside(from, file) ??
          (form === 'relative' ? undefined : files.beside('', file)) ??
          unresolved(specifier)
        );
      return files.search(from, file, isLoadPath) ?? external(specifier.split('/')[0] as string);
    },
  link: (workspace) => linkNames(workspace, { scopes: 'all', isHome }),
};
