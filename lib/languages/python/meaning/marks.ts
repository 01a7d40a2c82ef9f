import { perObject } from '../../../base/collections.ts';
import type { Whereabouts } from '../../../syntax/meaning.ts';

/** Plug-ins act on marks that no file of the project names, so only these are taken for labels. */
const DESCRIBES =
  /^(unit|unit_?test|smoke|sanity|regression|fast|quick|slow|integration|e2e|functional|acceptance|api|core|critical|security)$/;
/** Where configs, hooks, scripts and pipelines are. */
const MAY_CHOOSE =
  /^[^/]+$|^\.[^/]+\/|(^|\/)(scripts|ci|requirements)\/|(^|\/)(\w*(conftest|plugin)\w*\.py|(pytest|tox|setup|pyproject)\.\w+|settings\.json)$/;
const NOT_CODE = /\.(md|rst|lock|png|jpe?g|gif|svg|pdf|zip)$|-lock\.|(^|\/)test_[^/]*\.py$/;
/** A hook that goes through all the marks of a test may act on any. */
const READS_ALL = /iter_markers\(\)|own_markers/;

/** Whether a mark is a label for people, which no config or hook names but to register it. */
export function isLabel(mark: string, { paths, read }: Whereabouts): boolean {
  if (!DESCRIBES.test(mark)) return false;
  const registration = new RegExp(`(^\\s*|["'])${mark}: .*`, 'gm');
  const word = new RegExp(`(?<![a-z])${mark}(?![a-z])`);
  return ![...paths()]
    .filter((path) => MAY_CHOOSE.test(path) && !NOT_CODE.test(path))
    .map((path) => (read(path) ?? '').replace(registration, ''))
    .some((text) => word.test(text) || READS_ALL.test(text));
}

/** Django's tags are also chosen by a project's own runner, and by the script that starts it. */
const MAY_CHOOSE_TAGS =
  /(^|\/)(\w*(runner|run_?tests|manage|settings)\w*\.py|(GNU)?[mM]akefile|[jJ]ustfile|noxfile\.py)$/;

const choosingTexts = perObject(({ paths, read }: Whereabouts): string[] =>
  [...paths()]
    .filter((path) => MAY_CHOOSE_TAGS.test(path) || (MAY_CHOOSE.test(path) && !NOT_CODE.test(path)))
    .map((path) => read(path) ?? '')
    .filter((text) => /--(exclude-)?tag\b|\b(exclude_tags|self\.tags)\b|\btags *=|["']tags["']/.test(text)),
);

/** What the project does with one of Django's tags: leaves its tests out, may choose by it, or neither. */
export function useOfTag(tag: string, whereabouts: Whereabouts): 'excluded' | 'chosen' | undefined {
  if (/[^\w-]/.test(tag)) return 'chosen';
  const texts = choosingTexts(whereabouts).filter((text) => new RegExp(`(?<![\\w-])${tag}(?![\\w-])`).test(text));
  const excludes = new RegExp(`(--exclude-tag["']?[=, ]+["']?|exclude_tags\\b.*["'])${tag}(?![\\w-])`);
  return texts.some((text) => excludes.test(text)) ? 'excluded' : texts.length > 0 ? 'chosen' : undefined;
}
