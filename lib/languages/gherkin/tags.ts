import { sortedUnique } from '../../base/collections.ts';
import { isWithin } from '../../base/paths.ts';
import { type Meaning, meaning, type Whereabouts } from '../../syntax/meaning.ts';
import type { SyntaxNode } from '../../syntax/tree.ts';
import { guardedFolder, isFeature, LINK_TAG } from './features.ts';
import { partsOf } from './scenario.ts';

/** Runners, their plug-ins and people's command lines take these to leave a scenario out or to excuse it. */
const EXCUSES =
  /^@(skip\w*|ignored?|wip|pending|todo|manual|disabled?|xfail|fail|fixme|flaky|retry|broken|quarantined?)\b/i;
/** Such as `@fixture.browser`, `@use.with_os=linux` and `@timeout:100`, which are read by their start. */
const DIRECTIVE = /[.=:(]|^@only$/;
/** Where hooks, configs, scripts and pipelines are. */
const MAY_CHOOSE =
  /^[^/]+$|^\.[^/]+\/|(^|\/)(steps|step[-_]?def\w+|support|scripts|ci)\/|(^|\/)(package\.json|conftest\.py|(cucumber|behave|pytest|tox|setup|pyproject)\.\w+)$/;
const NOT_CODE = /\.(md|rst|txt|lock|png|jpe?g|gif|svg|pdf|zip)$|-lock\./;

function isNamedIn(text: string, tag: string): boolean {
  const word = tag.slice(1).replace(/[^\p{L}\p{N}_]/gu, '.');
  const end = '(?![\\p{L}\\p{N}_/])';
  return new RegExp(`@${word}${end}|['"]${word}['"]|(tags?|mark\\w*|-[mtk])\\b.{0,200}\\b${word}${end}`, 'iu').test(
    text,
  );
}

/** The tags of a section that a hook or a filter may act on. Any other is a label for people. */
export function tagsThatAct(section: SyntaxNode, { file, paths, read }: Whereabouts): Meaning[] {
  const tags = partsOf(section, 'tag').flatMap(({ value }) => (LINK_TAG.test(value) ? [] : value));
  if (tags.length === 0) return [];
  const folder = guardedFolder(file);
  const texts = [...paths()]
    .filter((path) => (MAY_CHOOSE.test(path) || isWithin(path, folder)) && !isFeature(path) && !NOT_CODE.test(path))
    .map((path) => read(path) ?? '');
  return sortedUnique(tags).flatMap((tag) => {
    if (EXCUSES.test(tag)) return meaning('skip', tag);
    return DIRECTIVE.test(tag) || texts.some((text) => isNamedIn(text, tag)) ? meaning('literal', tag) : [];
  });
}
