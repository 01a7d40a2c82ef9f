import type { Declaration, Locate, Workspace } from '../tree-sitter/declaration.ts';
import { external, unresolved } from '../tree-sitter/file-index.ts';
import { linkNames } from '../tree-sitter/names.ts';

/** A script's path usually starts with a variable. What follows the last one is looked for from the script, then anywhere. */
function locate({ files }: Workspace): Locate {
  return (from, { specifier }) => {
    const segments = specifier.replace(/["']/g, '').split(/[/\\]/);
    const computed = segments.findLastIndex((segment) => /[$`)]/.test(segment));
    const path = segments.slice(computed + 1).join('/');
    if (/^[/~]/.test(path) || /^[\w-]+$/.test(specifier)) return files.beside(from, specifier) ?? external(specifier);
    const found = files.beside(from, path) ?? files.search(from, path);
    return found?.map((target) => (computed === -1 ? target : { ...target, inferred: true })) ?? unresolved(specifier);
  };
}

export const bash: Declaration = {
  name: 'bash',
  extensions: ['.sh', '.bash'],
  query: `
    (command name: (_) @_f . argument: (_) @import (#any-of? @_f "source" "."))
    (function_definition name: (_) @define)
    (command_name (word) @calls)`,
  locate,
  link: (workspace) => linkNames(workspace, { imported: true }),
};

export const powershell: Declaration = {
  name: 'powershell',
  extensions: ['.ps1', '.psm1'],
  query: String.raw`
    (command (command_invokation_operator) command_name: (_) @import (#match? @import "\\.psm?1"))
    (command command_name: (_) @_f command_elements: (_ . (command_argument_sep) . (_) @import)
      (#match? @_f "^[Ii]mport-[Mm]odule$") (#not-match? @import "^-"))
    (function_statement (function_name) @define)
    (command command_name: (command_name) @calls)`,
  locate,
  link: (workspace) => linkNames(workspace, { ignoreCase: true }),
};
