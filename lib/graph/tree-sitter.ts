import { groupBy, memoize } from '../base/collections.ts';
import { errorMessage } from '../base/errors.ts';
import { didYouMean } from '../base/output/closest.ts';
import { extensionOf } from '../base/paths.ts';
import { type Backend, type Edge, type FileNode, MAX_SOURCE_BYTES } from '../languages/contract.ts';
import { loadDeclarations } from '../languages/languages.ts';
import type { Declaration, Locate, Workspace } from '../languages/tree-sitter/declaration.ts';
import { type Facts, joinFacts, readFacts } from '../languages/tree-sitter/facts.ts';
import { indexFiles } from '../languages/tree-sitter/file-index.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import { decode, readEach, type Snapshot } from '../repo/snapshot.ts';
import type { Grammar, Parse, Unusable } from '../syntax/tree-sitter.ts';
import { builtin } from './builtin.ts';

/** A syntax tree takes some thirty times its text, in a memory that WebAssembly caps. */
const MAX_CHARACTERS = 2_000_000;
const TOO_LONG = `it has more than ${MAX_CHARACTERS} characters`;

const unread = (problem: string): Facts => ({ ...joinFacts([]), problem });

function scan(declaration: Declaration, parse: Parse, source: string): Facts {
  if (source.length > MAX_CHARACTERS) return unread(TOO_LONG);
  const readings = declaration.readings?.(source) ?? [source];
  return joinFacts(
    readings.map((text) => parse(text, (matches, problem) => readFacts(declaration, text, matches, problem))),
  );
}

/** The facts of files in one language. Its grammar is loaded only if one of them is not in the cache. */
async function factsOf(
  project: Project,
  snapshot: Snapshot,
  declaration: Declaration,
  grammar: Grammar,
  paths: readonly string[],
): Promise<[string, Facts][]> {
  const shelf = project.cache.shelf<Facts>(`tree-sitter-${declaration.name}`);
  const keyOf = (path: string): string => `${snapshot.files.get(path)} ${grammar.id}`;
  const missing = paths.filter((path) => !shelf.get(keyOf(path)));
  let failure = '';
  let parse: Parse | undefined;
  try {
    if (missing.length > 0) parse = await grammar.compile(declaration.query);
  } catch (error) {
    failure = `${grammar.file} does not load as its grammar: ${errorMessage(error) || 'it was built for an older tree-sitter'}`;
  }
  if (parse)
    for (const [path, bytes] of readEach(snapshot, missing, MAX_SOURCE_BYTES))
      shelf.set(keyOf(path), bytes ? scan(declaration, parse, decode(bytes)) : unread(TOO_LONG));
  return paths.map((path) => [path, shelf.get(keyOf(path)) ?? unread(failure)]);
}

/** The first edge of each kind to each other file, in the order of their lines. */
function distinct(from: string, edges: readonly Edge[]): Edge[] {
  const byLine = edges.filter(({ to }) => to !== from).sort((a, b) => a.line - b.line);
  return [...groupBy(byLine, ({ kind, to }) => `${kind} ${to}`).values()].map(([first]) => first as Edge);
}

/** Resolves the files of one family. `known` holds the nodes that the built-in backend gave. */
async function linkFamily(
  context: Omit<Workspace, 'imports'>,
  known: ReadonlyMap<string, FileNode>,
  declarationOf: (path: string) => Declaration | undefined,
): Promise<Map<string, FileNode>> {
  const locators = new Map<Declaration | undefined, Locate | undefined>();
  const imports = memoize((from: string): readonly Edge[] => {
    const locate = locators.get(declarationOf(from));
    const located = (context.facts.get(from)?.imports ?? []).flatMap((request) =>
      (locate?.(from, request) ?? []).map(({ to, kind = 'imports', inferred }): Edge => {
        return {
          to,
          kind,
          provenance: inferred ? 'inferred' : 'extracted',
          line: request.line,
          specifier: request.specifier,
        };
      }),
    );
    return known.get(from)?.imports ?? located;
  });
  const workspace = { ...context, imports };
  const languages = groupBy(context.facts, ([path]) => declarationOf(path) as Declaration);
  for (const declaration of languages.keys()) locators.set(declaration, await declaration.locate?.(workspace));

  const nodes = new Map<string, FileNode>();
  for (const [declaration, files] of languages) {
    const link = await declaration.link?.(workspace);
    for (const [path, facts] of files) {
      const linked = link?.(path, facts) ?? [];
      const node = known.get(path);
      if (node) {
        // Its imports are known already, except those of files that the built-in backend cannot read.
        const added = linked.filter(({ to, kind }) => kind !== 'imports' || (context.facts.has(to) && !known.has(to)));
        const given = new Set(node.imports.filter(({ specifier }) => specifier).map(({ kind, to }) => `${kind} ${to}`));
        const fresh = distinct(path, added).filter(({ kind, to }) => !given.has(`${kind} ${to}`));
        nodes.set(path, { ...node, imports: [...node.imports, ...fresh] });
      } else {
        const edges = distinct(path, [...imports(path), ...linked]);
        nodes.set(path, {
          language: declaration.name,
          exports: facts.definitions,
          imports: edges,
          problem: facts.problem,
        });
      }
    }
  }
  return nodes;
}

/** The opt-in backend, with every language whose grammar the project has, or why it cannot be used. */
export async function openTreeSitter(project: Project, snapshot: Snapshot): Promise<Backend | Unusable> {
  const treeSitter = await project.treeSitter();
  if ('unusable' in treeSitter) return treeSitter;
  const configured = (await readSettings(project, snapshot)).substrate?.grammars ?? {};
  const declarations = await loadDeclarations();
  const byExtension = new Map(
    declarations.flatMap((each) => each.extensions.map((extension) => [extension, each] as const)),
  );
  const declarationOf = (path: string): Declaration | undefined => byExtension.get(extensionOf(path));
  const names = declarations.map(({ name }) => name);
  const unknown = Object.keys(configured).find((name) => !names.includes(name));
  if (unknown !== undefined)
    return {
      unusable: `substrate.grammars has the unknown language "${unknown}"${didYouMean(unknown, names)}`,
      fix: `Use one of: ${names.join(', ')}`,
    };
  const grammars = new Map<Declaration | undefined, Grammar>();
  const languages = new Map<string, string>();
  for (const declaration of declarations) {
    const { name, extensions } = declaration;
    const file = configured[name];
    const grammar = (declaration.grammars ?? [name]).map((each) => treeSitter.grammar(each, file)).find(Boolean);
    if (file && !grammar)
      return {
        unusable: `the ${name} grammar ${file} does not exist`,
        fix: `Correct substrate.grammars.${name} in the settings`,
      };
    if (!grammar) continue;
    grammars.set(declaration, grammar);
    for (const extension of extensions) languages.set(extension, name);
  }
  if (grammars.size === 0)
    return {
      unusable: 'no tree-sitter grammar is installed in this project',
      fix: 'npm install --save-dev @vscode/tree-sitter-wasm',
    };

  return {
    name: 'tree-sitter',
    relations: ['imports', 're_exports', 'calls', 'inherits', 'references'],
    languages: new Map([...languages, ...builtin.languages]),
    async extract(project, snapshot, paths, surroundings) {
      const known = await builtin.extract(
        project,
        snapshot,
        paths.filter((path) => builtin.languages.has(extensionOf(path))),
        surroundings && { ...surroundings, outside: [] },
      );
      const families = new Map<string, Map<string, Facts>>();
      for (const [declaration, members] of groupBy(paths, declarationOf)) {
        const grammar = grammars.get(declaration);
        if (!declaration || !grammar) continue;
        const family = declaration.family ?? declaration.name;
        const facts = await factsOf(project, snapshot, declaration, grammar, members);
        families.set(family, new Map([...(families.get(family) ?? []), ...facts]));
      }
      const files = indexFiles(snapshot);
      const nodes = new Map(known);
      for (const facts of families.values())
        for (const [path, node] of await linkFamily({ project, snapshot, files, facts }, known, declarationOf))
          nodes.set(path, node);
      return nodes;
    },
  };
}
