import { groupBy, memoize } from '../../base/collections.ts';
import type { Edge } from '../contract.ts';
import type { Declaration, Link, Workspace } from '../tree-sitter/declaration.ts';
import { type Binding, qualify } from '../tree-sitter/facts.ts';
import { unresolved } from '../tree-sitter/file-index.ts';
import { findModules, type Module, type ModuleTree } from './modules.ts';

/** What a path names: an item or a module. `named` is the file that the path itself ends in, before re-exports. */
interface Found {
  readonly file: string;
  readonly named: string;
  readonly module?: Module | undefined;
}

const MAX_RE_EXPORTS = 100;

const asFound = (module: Module | undefined): Found | undefined =>
  module && { file: module.file, named: module.file, module };

function pathResolver({ facts }: Workspace, { libraryNamed }: ModuleTree) {
  const definitions = new Map([...facts].map(([path, each]) => [path, new Set(each.definitions)]));
  const bindingsIn = memoize((file: string) =>
    groupBy(facts.get(file)?.bindings ?? [], ({ scope, name }) => qualify(scope, name)),
  );
  const members = new Map<Module, Map<string, Found | undefined>>();
  let depth = 0;

  function member(module: Module, name: string): Found | undefined {
    const known = members.get(module) ?? new Map<string, Found | undefined>();
    members.set(module, known);
    if (!known.has(name) && depth < MAX_RE_EXPORTS) {
      // Globs may import each other, so a name that is being looked for counts as absent meanwhile.
      known.set(name, undefined);
      depth++;
      known.set(name, findMember(module, name));
      depth--;
    }
    return known.get(name);
  }

  function findMember(module: Module, name: string): Found | undefined {
    const { file, scope, children } = module;
    if (children.has(name)) return asFound(children.get(name));
    if (definitions.get(file)?.has(qualify(scope, name))) return { file, named: file };
    const targetsOf = (bound: string) =>
      (bindingsIn(file).get(qualify(scope, bound)) ?? []).map(({ target }) => resolve(module, target));
    const candidates = bindingsIn(file).has(qualify(scope, name))
      ? targetsOf(name)
      : targetsOf('*').map((opened) => opened?.module && member(opened.module, name));
    const found = candidates.find(Boolean);
    return found && { ...found, named: file };
  }

  function start(from: Module, name: string): Found | undefined {
    if (name === 'crate' || name === '$crate') return asFound(from.root ?? from);
    if (name === 'self') return asFound(from);
    if (name === 'super') return asFound(from.parent);
    return member(from, name) ?? asFound(libraryNamed(from, name));
  }

  function resolve(from: Module, path: string): Found | undefined {
    const [first = '', ...rest] = path.replace(/^\./, '').split('.');
    let found = start(from, first);
    for (const name of rest) {
      if (!found?.module) break;
      const next = name === 'super' ? asFound(found.module.parent) : member(found.module, name);
      // A macro may define what no syntax shows. It is then in the last module on the path.
      found = next ?? { file: found.file, named: found.file };
    }
    return found;
  }

  return resolve;
}

async function link(workspace: Workspace): Promise<Link> {
  const tree = await findModules(workspace.project, workspace.snapshot, workspace.facts);
  const resolve = pathResolver(workspace, tree);
  return (from, { imports, bindings, uses }) => {
    function importEdges({ target, scope, line, form }: Binding): Edge[] {
      const [first = ''] = target.split('.');
      const found = resolve(tree.moduleAt(from, scope), target);
      if (!found && /^([A-Z]|self$|super$)/.test(first)) return [];
      const kind = form === 'export' ? 're_exports' : 'imports';
      return [
        {
          to: found?.named ?? `external:${first}`,
          kind,
          provenance: 'extracted',
          line,
          specifier: target.replaceAll('.', '::'),
        },
      ];
    }
    const embedded = imports
      .filter(({ form }) => form === 'file')
      .flatMap(({ specifier, line }) =>
        (workspace.files.beside(from, specifier) ?? unresolved(specifier)).map(
          ({ to }): Edge => ({ to, kind: 'references', provenance: 'extracted', line, specifier }),
        ),
      );
    const used = uses.flatMap(({ name, scope, kind, line }): Edge[] => {
      const found = resolve(tree.moduleAt(from, scope), name);
      // A bare word that names a module is a variable.
      if (!found || found.module) return [];
      const edge = { provenance: 'inferred', line, specifier: name.replaceAll('.', '::') } as const;
      const through = name.includes('.') && found.named !== found.file;
      return [
        { ...edge, to: found.file, kind },
        ...(through ? [{ ...edge, to: found.named, kind: 'references' } as const] : []),
      ];
    });
    return [...tree.declaredBy(from), ...bindings.flatMap(importEdges), ...embedded, ...used];
  };
}

const ITEMS = ['struct', 'enum', 'union', 'trait', 'type', 'function', 'const', 'static'];
const DEFINITION = `[${ITEMS.map((item) => `(${item}_item name: (_) @define)`).join(' ')} (macro_definition name: (_) @define)]`;

export const rust: Declaration = {
  name: 'rust',
  extensions: ['.rs'],
  separator: '::',
  query: `
    (mod_item name: (_) @import.module !body)
    (mod_item name: (_) @import.inline body: (_))
    (mod_item name: (_) @name body: (_)) @scope
    (token_tree "mod" . (identifier) @import.macro)
    (attribute (identifier) @_a value: (string_literal) @import.path (#eq? @_a "path"))
    (attribute (identifier) @_a (token_tree (identifier) @_p . (string_literal) @import.path) (#eq? @_a "cfg_attr") (#eq? @_p "path"))
    (macro_invocation macro: (_) @_m (token_tree . (string_literal) @import.file) (#match? @_m "^include(_str|_bytes)?$"))
    (use_declaration . argument: (_) @bind)
    (use_declaration (visibility_modifier) argument: (_) @bind.export)
    (extern_crate_declaration name: (_) @bind alias: (_) @alias)
    (source_file ${DEFINITION})
    (mod_item body: (declaration_list ${DEFINITION}))
    [(impl_item trait: (_) @inherits) (trait_item bounds: (trait_bounds (_) @inherits))]
    (call_expression function: [(identifier) (scoped_identifier) (generic_function)] @calls)
    [(scoped_identifier) (scoped_type_identifier) (type_identifier)] @references
    (token_tree [(identifier) (crate) (super)] @references . "::")
    ((identifier) @references (#match? @references "^[A-Z]"))`,
  link,
};
