import type { Declaration } from '../declaration.ts';
import { external, unresolved } from '../file-index.ts';
import { linkNames } from '../names.ts';

export const solidity: Declaration = {
  name: 'solidity',
  extensions: ['.sol'],
  separator: '.',
  query: `
    (import_directive source: (_) @import)
    (source_file (_ name: (identifier) @define))
    (inheritance_specifier ancestor: (_) @inherits)
    (call_expression function: (_) @calls)
    (user_defined_type) @references`,
  locate:
    ({ files }) =>
    (from, { specifier }) =>
      specifier.startsWith('.')
        ? (files.beside(from, specifier) ?? unresolved(specifier))
        : (files.search(from, specifier) ?? external(/^(@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? specifier)),
  link: (workspace) => linkNames(workspace, { imported: true }),
};
