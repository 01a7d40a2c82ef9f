import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type * as Runtime from 'web-tree-sitter';
import { errorMessage } from '../../lib/base/errors.ts';
import type { Parse, TreeSitter, Unusable } from '../../lib/syntax/tree-sitter.ts';
import { firstErrorLine, loadUnoptimised, parseBounded, stepCounter } from './parsers/bounded.ts';

const RUNTIME = 'web-tree-sitter';
const GRAMMAR_SET = '@vscode/tree-sitter-wasm';
const INSTALL = `npm install --save-dev ${RUNTIME} ${GRAMMAR_SET}`;
const OLDEST_MINOR = 25;
/** Matching takes quadratic time in the depth of a tree. */
const MAX_DEPTH = 500;
const MAX_PARTIAL_MATCHES = 2000;
function installed(root: string, path: string): string | undefined {
  const candidate = join(root, 'node_modules', path);
  if (existsSync(candidate)) return candidate;
  return dirname(root) === root ? undefined : installed(dirname(root), path);
}

/** A grammar's own package comes first, since the user chose its version. */
function grammarPaths(name: string): string[] {
  const files = [`tree-sitter-${name}.wasm`, `tree-sitter-${name.replaceAll('-', '_')}.wasm`];
  const folders = [
    `tree-sitter-${name}`,
    `@tree-sitter-grammars/tree-sitter-${name}`,
    `${GRAMMAR_SET}/wasm`,
    '@repomix/tree-sitter-wasms/out',
  ];
  return folders.flatMap((folder) => files.map((file) => `${folder}/${file}`));
}

function isDeeper(node: Runtime.Node, depth: number): boolean {
  return depth < 0 || (node.descendantCount > depth && node.children.some((child) => isDeeper(child, depth - 1)));
}

async function compile(runtime: typeof Runtime, file: string, source: string): Promise<Parse> {
  await runtime.Parser.init();
  const language = await loadUnoptimised(() => runtime.Language.load(readFileSync(file)));
  const parser = new runtime.Parser().setLanguage(language);
  const query = new runtime.Query(language, source);
  return (text, visit) => {
    const progressCallback = stepCounter(text);
    const tree = parseBounded(parser, text, progressCallback);
    if (!tree) return visit([], 'the parser gave up on it');
    try {
      const matches = query.matches(tree.rootNode, {
        progressCallback,
        matchLimit: MAX_PARTIAL_MATCHES,
        maxStartDepth: MAX_DEPTH,
      });
      if (progressCallback() || query.didExceedMatchLimit() || isDeeper(tree.rootNode, MAX_DEPTH))
        return visit(matches, 'it is nested too deeply');
      if (!tree.rootNode.hasError) return visit(matches, undefined);
      return visit(matches, `the grammar cannot parse line ${firstErrorLine(tree.rootNode)}`);
    } finally {
      tree.delete();
    }
  };
}

/** Finds the user's own tree-sitter packages, which are never bundled. */
export function findTreeSitter(root: string): TreeSitter | Unusable {
  const manifest = installed(root, `${RUNTIME}/package.json`);
  if (!manifest) return { unusable: `${RUNTIME} is not installed in this project`, fix: INSTALL };
  const load = createRequire(manifest);
  let version: string;
  try {
    version = String(load(manifest).version);
  } catch (error) {
    return { unusable: `${RUNTIME} is damaged: ${errorMessage(error)}`, fix: INSTALL };
  }
  if (version.startsWith('0.') && Number(version.split('.')[1]) < OLDEST_MINOR)
    return {
      unusable: `${RUNTIME} ${version} is older than 0.${OLDEST_MINOR}`,
      fix: `npm install --save-dev ${RUNTIME}@latest`,
    };
  return {
    grammar(name, configured) {
      const candidates = configured
        ? [resolve(root, configured)]
        : grammarPaths(name).map((path) => installed(root, path));
      const file = candidates.find((path) => path !== undefined);
      const stats = file && statSync(file, { throwIfNoEntry: false });
      if (!file || !stats) return undefined;
      return {
        file: relative(root, file).replaceAll(sep, '/'),
        id: `${version} ${stats.size} ${stats.mtimeMs}`,
        compile: async (query) => compile(load(RUNTIME), file, query),
      };
    },
  };
}
