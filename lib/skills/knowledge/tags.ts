import type { Task } from '../../../schemas/knowledge-task.ts';
import { sortedUnique } from '../../base/collections.ts';
import { cleanPath } from '../../base/paths.ts';
import { isSession, type Knowledge, type KnowledgeNode } from './compile.ts';

const TITLE_WORD = /[a-z0-9][-a-z0-9_]+[a-z0-9]/g;

function hasWholeWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/[\p{L}\p{N}_]/u.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

/** A task's own tags if it has any. Otherwise those that its paths and words suggest, by string matching alone. */
export function deriveTags({ nodes, sources }: Knowledge, task: Partial<Task>): string[] {
  if (task.akms_tags?.length) return sortedUnique(task.akms_tags);
  const { min_tag_length: shortest, title_match: match } = sources.config.tag_derivation;
  const text = [task.title ?? '', task.objective ?? '', ...(task.implementation_steps ?? [])].join(' ').toLowerCase();
  const scope = (task.scope ?? []).map(cleanPath).filter(Boolean);

  const isInScope = ({ written }: KnowledgeNode): boolean => {
    const content = written?.content_ref;
    return !!content && scope.some((path) => path.endsWith(content) || content.endsWith(path));
  };
  const isNamed = (title: string): boolean =>
    match === 'substring'
      ? text.includes(title)
      : (title.match(TITLE_WORD) ?? []).some((word) => hasWholeWord(text, word));

  return sortedUnique(
    [...nodes.values()]
      .filter((node) => !isSession(node))
      .flatMap((node) =>
        isInScope(node) || isNamed(node.title.toLowerCase())
          ? node.tags
          : node.tags.filter((tag) => tag.length >= shortest && text.includes(tag.toLowerCase())),
      ),
  );
}
