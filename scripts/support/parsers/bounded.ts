import { setFlagsFromString } from 'node:v8';
import type * as Runtime from 'web-tree-sitter';

/** Error recovery can take quadratic time. Steps are counted rather than seconds, so every machine stops alike. */
const MIN_STEPS = 2000;

const STEPS_PER_CHARACTER = 0.5;

/** A lexer may read to the end of the file again from each character, as it does in a comment that is never closed. */
const CHUNKS_PER_CHARACTER = 2;

const MAX_CHUNKS = 100_000;

const CHUNK = 1024;

export function firstErrorLine(root: Runtime.Node): number {
  let node = root;
  while (!node.isError) {
    const child = node.children.find(({ hasError }) => hasError);
    if (!child) break;
    node = child;
  }
  return node.startPosition.row + 1;
}

/** Never ends within a surrogate pair, which the parser would take for a syntax error. */
function chunkAt(text: string, index: number): string {
  const end = index + CHUNK;
  return text.slice(index, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

let holders = 0;

/**
 * V8's optimising compiler spends seconds and gigabytes on a grammar's one huge function, and holds the exit until done.
 * It is off while a grammar is loaded or run, and only then: V8 rejects compiled code that was saved under other flags.
 */
function holdOptimiser(change: 1 | -1): void {
  holders += change;
  const no = holders > 0 ? 'no-' : '';
  if (!process.versions.bun && !process.versions.deno)
    setFlagsFromString(`--${no}wasm-dynamic-tiering --${no}wasm-tier-up`);
}

export function loadUnoptimised<T>(load: () => Promise<T>): Promise<T> {
  holdOptimiser(1);
  return load().finally(() => holdOptimiser(-1));
}

/** Gives a function that counts a step of work on a text, and says whether there have been too many. */
export function stepCounter(text: string): () => boolean {
  let steps = MIN_STEPS + text.length * STEPS_PER_CHARACTER;
  return () => steps-- < 0;
}

/** The tree of a text, or nothing if the parser takes too long over it. */
export function parseBounded(
  parser: Runtime.Parser,
  text: string,
  isSpent = stepCounter(text),
): Runtime.Tree | undefined {
  let chunks = Math.min(MAX_CHUNKS, (text.length + CHUNK) * CHUNKS_PER_CHARACTER);
  const read = (index: number): string => (chunks-- > 0 ? chunkAt(text, index) : '');
  let tree: Runtime.Tree | null;
  holdOptimiser(1);
  try {
    tree = parser.parse(read, null, { progressCallback: () => chunks < 0 || isSpent() });
  } finally {
    holdOptimiser(-1);
  }
  if (!tree || chunks < 0) {
    tree?.delete();
    parser.reset();
    return undefined;
  }
  // The text of a node is read the same way.
  chunks = Number.POSITIVE_INFINITY;
  return tree;
}
