import { TrothError } from '../lib/base/errors.ts';
import { markdownText } from '../lib/base/output/markdown.ts';
import { cleanPath } from '../lib/base/paths.ts';
import { editLines, type Frontmatter, formatExact, formatList, formatScalar, readFrontmatter } from './frontmatter.ts';
import { type BehaviorRecord, parse } from './spec.ts';

// Edits work on lines, so that a hand-written spec keeps its comments, its layout and its line ends.

export type NewBehavior = Pick<
  BehaviorRecord,
  'behavior_id' | 'title' | 'state' | 'level' | 'adapter' | 'locator' | 'entry'
>;

export interface NewSpec {
  readonly id: string;
  readonly title: string;
  readonly category: string;
  readonly status: string;
  readonly date: string;
  readonly tags: readonly string[];
  readonly related_code: readonly string[];
  readonly behaviors: readonly NewBehavior[];
  readonly certainty?: number;
  /** Markdown for the "What" section. */
  readonly what?: string;
  /** Plain text. They go in the body, where nothing is held to them. */
  readonly proposed_decisions?: readonly string[];
}

function formatBehavior(behavior: NewBehavior, indent: string): string[] {
  return (['behavior_id', 'title', 'state', 'level', 'adapter', 'locator', 'entry'] as const)
    .flatMap((key) =>
      behavior[key] === undefined ? [] : [`${key}: ${(key === 'title' ? formatScalar : formatExact)(behavior[key])}`],
    )
    .map((line, index) => `${indent}${index === 0 ? '- ' : '  '}${line}`);
}

function formatProposals(decisions: readonly string[]): string[] {
  if (decisions.length === 0) return [];
  return [
    '## Proposed decisions',
    '',
    'A model proposed these, and they bind nothing. Move each that is meant into `intentional_decisions`, and delete the rest.',
    '',
    ...decisions.map((decision) => `- ${markdownText(decision)}`),
    '',
  ];
}

export function formatSpec(spec: NewSpec): string {
  return [
    '---',
    `id: ${spec.id}`,
    `title: ${formatScalar(spec.title)}`,
    `category: ${formatScalar(spec.category)}`,
    `status: ${formatScalar(spec.status)}`,
    ...(spec.certainty === undefined ? [] : [`certainty: ${spec.certainty}`]),
    `created: ${spec.date}`,
    ...formatList('tags', spec.tags),
    ...formatList('related_code', spec.related_code, formatExact),
    'intentional_decisions: []',
    spec.behaviors.length === 0 ? 'behaviors: []' : 'behaviors:',
    ...spec.behaviors.flatMap((behavior) => formatBehavior(behavior, '  ')),
    '---',
    '',
    `# ${markdownText(spec.title)}`,
    '',
    '## What',
    '',
    spec.what ?? '<!-- What this part of the project does. -->',
    '',
    '## Why',
    '',
    '<!-- Why it must keep doing so. -->',
    '',
    ...formatProposals(spec.proposed_decisions ?? []),
  ].join('\n');
}

interface OpenSpec {
  readonly frontmatter: Frontmatter;
  readonly behaviors: readonly BehaviorRecord[];
}

function open(source: string): OpenSpec {
  const text = source.replace(/^\uFEFF/, '');
  const [frontmatter, spec] = [readFrontmatter(text), parse(text)];
  if (frontmatter.ok && frontmatter.value && spec.ok && spec.value)
    return { frontmatter: frontmatter.value, behaviors: spec.value.behaviors };
  throw new TrothError('its layout is one that troth cannot edit safely', 'Edit the file by hand.');
}

export function addBehaviors(source: string, behaviors: readonly NewBehavior[]): string {
  const { frontmatter, behaviors: existing } = open(source);
  const edited = editLines(source, (lines) => {
    const end = frontmatter.endLine - 1;
    const key = lines.findIndex((line, index) => index < end && /^behaviors:/.test(line));
    const last = existing.at(-1);
    const indent = (last && /^(\s*)- /.exec(lines[last.line - 1] as string)?.[1]) ?? '  ';
    const added = behaviors.flatMap((behavior) => formatBehavior(behavior, indent));
    if (key === -1) return lines.toSpliced(end, 0, 'behaviors:', ...added);
    if (!last)
      return lines.toSpliced(
        key,
        1,
        (lines[key] as string).replace(/^behaviors:\s*(\[\s*\]|null|~)?/, 'behaviors: ').trimEnd(),
        ...added,
      );
    let after = lines.findIndex((line, index) => index >= last.line && /^([^\s#-]|---)/.test(line));
    while (/^(#|\s*$)/.test(lines[after - 1] as string)) after--;
    return lines.toSpliced(after, 0, ...added);
  });
  open(edited);
  return edited;
}

interface FieldEdit {
  readonly id: string;
  readonly key: 'behavior_id' | 'state' | 'adapter' | 'locator';
  readonly value: string;
}

function withField(line: string, { key, value }: FieldEdit): string {
  const old = line.includes('{') && key !== 'locator' ? '[^,}#]*[^,}#\\s]' : `[ \\t]*('.*'|".*"|((?!\\s+#).)*)`;
  return line.replace(new RegExp(`\\b${key}:${old}`), () => `${key}: ${formatExact(value)}`);
}

/** Sets keys of behaviors, adding those that are absent. The spec is read once, however many there are. */
export function setBehaviorFields(source: string, edits: readonly FieldEdit[]): string {
  const { frontmatter, behaviors } = open(source);
  const written = [(frontmatter.data as { behaviors: object }).behaviors].flat();
  const indexOf = new Map(behaviors.map(({ behavior_id }, index) => [behavior_id, index] as const).reverse());
  const edited = editLines(source, (lines) => {
    const rows = lines.map((line) => [line]);
    for (const edit of edits) {
      const index = indexOf.get(edit.id) as number;
      const isPresent = edit.key in (written[index] as object);
      const row = rows[frontmatter.lineOf(['behaviors', index, isPresent ? edit.key : 'state']) - 1] as string[];
      const line = row[0] as string;
      if (isPresent) row[0] = withField(line, edit);
      else
        row.splice(
          1,
          0,
          `${line.slice(0, line.indexOf('state:')).replace('-', ' ')}${edit.key}: ${formatExact(edit.value)}`,
        );
    }
    return rows.flat();
  });
  const after = open(edited).behaviors;
  const missed = edits.find(({ id, key, value }) => after[indexOf.get(id) as number]?.[key] !== value);
  if (missed) throw new TrothError(`could not set ${missed.key} of ${missed.id}`, 'Edit the file by hand.');
  return edited;
}

export function setBehaviorField(source: string, id: string, key: FieldEdit['key'], value: string): string {
  return setBehaviorFields(source, [{ id, key, value }]);
}

/** Rewrites paths in `related_code`, `guards`, `entry` and locators. Prose that mentions a path is left to its author. */
export function renamePaths(source: string, renames: ReadonlyMap<string, string>): string {
  const { frontmatter } = open(source);
  let key = '';
  const renameIn = (line: string): string => {
    const [, lead = '', name, rest = '', comment = ''] =
      /^(\s*(?:- +)?(?:(\w+):(?!:))?)(.*?)(\s#.*)?$/.exec(line) ?? [];
    key = name ?? key;
    if (!/^(related_code|guards|entry|locator)$/.test(key)) return line;
    const path =
      key === 'locator'
        ? /(?<=^\s*["']?)[^\s"'].*?(?=::|(?<=\.[a-z]\w*)#|["']?\s*$)/
        : /[^\s"',[#][^"',#]*?(?=["']?\s*(,|\]?\s*$))/g;
    return lead + rest.replace(path, (written) => renames.get(cleanPath(written)) ?? written) + comment;
  };
  const edited = editLines(source, (lines) =>
    lines.map((line, index) => (index < frontmatter.endLine ? renameIn(line) : line)),
  );
  open(edited);
  return edited;
}
