import { inGroups, memoize } from '../../../base/collections.ts';
import { clipped } from '../../../base/output/words.ts';
import type { Sources } from '../../../findings/line-anchor.ts';
import { testCodeMatcher } from '../../../languages/test-files.ts';
import type { Project } from '../../../repo/project.ts';
import { quoted } from '../../../workers/prompt.ts';
import { exclusionMatcher, isOwnCode } from '../scope.ts';

/** In characters. With the project's documents, a prompt then fits a context of 32,000 tokens. */
const BATCH_SIZE = 60_000;
const MAX_LINE_LENGTH = 500;
const REVIEWABLE =
  /\.([cm]?[jt]sx?|py|go|rb|php|java|kt|scala|cs|rs|swift|exs?|c|cc|cpp|h|sh|sql|vue|svelte|astro|ejs|hbs|pug|erb|jinja2?|html|graphql|ya?ml|toml|tf|conf)$|(^|\/)(Dockerfile[^/]*|package\.json)$/i;

/** The project's files as a worker sees them: with no secret that troth knows. */
export interface Material {
  /** Whether it may be sent at all. */
  isReviewable(file: string): boolean;
  lines(file: string): readonly string[];
  redact(text: string): string;
  /** The numbered lines around one, up to about `size` characters. */
  excerpt(file: string, line: number, size: number): string;
}

export interface Batch {
  readonly files: readonly string[];
  readonly text: string;
}

function numbered(line: string, index: number): string {
  return `${index + 1}| ${clipped(line, MAX_LINE_LENGTH)}`;
}

/** The range of lines that grows outward from `line` until it holds `size` characters. */
export function windowAround(lines: readonly string[], line: number, size: number): [start: number, end: number] {
  let start = Math.max(0, Math.min(line, lines.length) - 1);
  let end = start;
  for (let used = 0; used < size && (start > 0 || end < lines.length); ) {
    if (end < lines.length) used += (lines[end++] as string).length + 1;
    if (start > 0) used += (lines[--start] as string).length + 1;
  }
  return [start, end];
}

/** Reads through `sources`, so that a line number means the same text even if the file is edited during a long scan. */
export async function openMaterial(project: Project, sources: Sources): Promise<Material> {
  const { snapshot } = sources;
  const { redact } = await project.schemas.secrets();
  const isTest = await testCodeMatcher(project, [snapshot]);
  const isExcluded = await exclusionMatcher(project, snapshot);
  const lines = memoize((file: string) => redact(sources.lines(file)?.join('\n') ?? '', file).split('\n'));
  return {
    isReviewable: (file) =>
      snapshot.files.has(file) && REVIEWABLE.test(file) && isOwnCode(file) && !isTest(file) && !isExcluded(file),
    lines,
    redact,
    excerpt(file, line, size) {
      const shown = lines(file).map(numbered);
      return quoted(file, shown.slice(...windowAround(shown, line, size)).join('\n'));
    },
  };
}

/** Neighbouring files go together, and a long file is cut between lines. */
export function batchesOf(material: Material, files: readonly string[]): Batch[] {
  const pieces = files.flatMap((file) => {
    const lines = material.lines(file).map((line, index) => `${numbered(line, index)}\n`);
    return inGroups(lines, BATCH_SIZE, (line) => line.length).map((part) => ({
      file,
      text: quoted(file, part.join('')),
    }));
  });
  return inGroups(pieces, BATCH_SIZE, ({ text }) => text.length)
    .filter((group) => group.length > 0)
    .map((group) => ({ files: group.map(({ file }) => file), text: group.map(({ text }) => text).join('\n\n') }));
}
