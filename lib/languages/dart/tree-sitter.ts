import { readRecords } from '../../repo/derive.ts';
import type { Declaration } from '../tree-sitter/declaration.ts';
import { external, nearest, unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

export const dart: Declaration = {
  name: 'dart',
  extensions: ['.dart'],
  separator: '.',
  query: `
    (library_import (import_specification [(uri) @import (configurable_uri (uri) @import)]))
    (configuration_uri (uri) @import)
    (library_export (configurable_uri (uri) @import.export))
    [(part_directive (uri) @import) (part_of_directive (uri) @import)]
    [(class_definition name: (_) @define) (enum_declaration name: (_) @define) (mixin_declaration (identifier) @define)]
    (program (function_signature name: (_) @define))
    [(superclass (type_identifier) @inherits) (interfaces (type_identifier) @inherits) (mixins (type_identifier) @inherits)]
    ((identifier) @calls . (selector (argument_part)))
    (type_identifier) @references`,
  async locate({ project, snapshot, files }) {
    const pubspecs = [...(await readRecords(project, snapshot, 'pubspec', files.named('pubspec.yaml')))];
    return (from, { specifier, form }) => {
      if (specifier.startsWith('dart:')) return external(specifier);
      const [, name, path] = /^package:([^/]+)\/(.*)/.exec(specifier) ?? [];
      const owners = pubspecs.filter(([, pubspec]) => pubspec.ok && pubspec.value.name === name).map(([file]) => file);
      const [owner] = nearest(from, owners);
      if (name && !owner) return external(name);
      const found = name && owner ? files.beside(owner, `lib/${path}`) : files.beside(from, specifier);
      return (found ?? unresolved(specifier)).map((target) => ({
        ...target,
        kind: form === 'export' ? 're_exports' : 'imports',
      }));
    };
  },
  link: (workspace) => linkNames(workspace, { imported: true }),
};
