import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type * as Runtime from 'web-tree-sitter';
import { errorMessage } from '../../lib/errors.ts';
import type { Parse, TreeSitter, Unusable } from '../../lib/graph/tree-sitter/runtime.ts';

const RUNTIME = 'web-tree-sitter';
const GRAMMAR_SET = '@vscode/tree-sitter-wasm';
const INSTALL = `npm install --save-dev ${RUNTIME} ${GRAMMAR_SET}`;
const OLDEST_MINOR = 25;
/** Error recovery can take quadratic time. Steps are counted rather than seconds, so every machine stops alike. */
const MIN_STEPS = 2000;
const STEPS_PER_CHARACTER = 0.5;
/** Matching takes quadratic time in the depth of a tree. */
const MAX_DEPTH = 500;
const MAX_PARTIAL_MATCHES = 2000;
/** A lexer may read to the end of the file again from each character, as it does in a comment that is never closed. */
const CHUNKS_PER_CHARACTER = 2;
const MAX_CHUNKS = 100_000;
const CHUNK = 1024;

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

function firstErrorLine(root: Runtime.Node): number {
  let node = root;
  while (!node.isError) {
    const child = node.children.find(({ hasError }) => hasError);
    if (!child) break;
    node = child;
  }
  return node.startPosition.row + 1;
}

function isDeeper(node: Runtime.Node, depth: number): boolean {
  return depth < 0 || (node.descendantCount > depth && node.children.some((child) => isDeeper(child, depth - 1)));
}

/** Never ends within a surrogate pair, which the parser would take for a syntax error. */
function chunkAt(text: string, index: number): string {
  const end = index + CHUNK;
  return text.slice(index, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

async function compile(runtime: typeof Runtime, file: string, source: string): Promise<Parse> {
  // V8's optimising compiler spends seconds and gigabytes on a grammar's one huge function, and holds the exit until done.
  if (!('Bun' in globalThis || 'Deno' in globalThis)) setFlagsFromString('--liftoff-only');
  await runtime.Parser.init();
  const language = await runtime.Language.load(readFileSync(file));
  const parser = new runtime.Parser().setLanguage(language);
  const query = new runtime.Query(language, source);
  return (text, visit) => {
    let steps = MIN_STEPS + text.length * STEPS_PER_CHARACTER;
    const progressCallback = (): boolean => steps-- < 0;
    let chunks = Math.min(MAX_CHUNKS, (text.length + CHUNK) * CHUNKS_PER_CHARACTER);
    const read = (index: number): string => (chunks-- > 0 ? chunkAt(text, index) : '');
    const tree = parser.parse(read, null, { progressCallback: () => chunks < 0 || progressCallback() });
    if (!tree || chunks < 0) {
      tree?.delete();
      parser.reset();
      return visit([], 'the parser gave up on it');
    }
    // The text of a node is read the same way.
    chunks = Number.POSITIVE_INFINITY;
    try {
      const matches = query.matches(tree.rootNode, {
        progressCallback,
        matchLimit: MAX_PARTIAL_MATCHES,
        maxStartDepth: MAX_DEPTH,
      });
      if (steps < 0 || query.didExceedMatchLimit() || isDeeper(tree.rootNode, MAX_DEPTH))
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
