import { withLineFeeds } from '../../lib/base/line-ends.ts';
import { damage, failed, type Parsed } from '../parsed.ts';
import type { Locked, Lockfile } from './lockfile.ts';

interface Directive {
  readonly verb: string;
  readonly words: readonly string[];
  readonly line: number;
  readonly isIndirect: boolean;
}

/** From this version of Go on, go.mod lists every module that the build needs. */
const COMPLETE_SINCE_MINOR = 17;

function directivesOf(source: string): Parsed<Directive[]> {
  const directives: Directive[] = [];
  let block: { verb: string; line: number } | undefined;
  for (const [index, text] of withLineFeeds(source).split('\n').entries()) {
    const [code = '', comment = ''] = text.split('//');
    const tokens = code.replace(/["`]/g, '').match(/[()]|=>|[^\s()]+/g) ?? [];
    const [first] = tokens;
    if (first === undefined || tokens[2] === ')') continue;
    if (first === ')') block = undefined;
    else if (tokens[1] === '(') block = { verb: first, line: index + 1 };
    else {
      const words = block ? tokens : tokens.slice(1);
      directives.push({
        verb: block?.verb ?? first,
        words,
        line: index + 1,
        isIndirect: /^\s*indirect\b/.test(comment),
      });
    }
  }
  return block ? failed(block.line, 'this block is never closed') : { ok: true, value: directives };
}

function isMalformed({ verb, words }: Directive): boolean {
  if (verb === 'require') return words.length !== 2;
  return verb === 'replace' && !(words.indexOf('=>') > 0 && words.at(-1) !== '=>');
}

/** go.mod, with its `replace` directives applied. */
export function parse(source: string): Parsed<Lockfile> {
  const parsed = damage(source) ?? directivesOf(source);
  if (!parsed.ok) return parsed;
  const all = (verb: string): Directive[] => parsed.value.filter((directive) => directive.verb === verb);
  const malformed = parsed.value.find(isMalformed);
  if (malformed) return failed(malformed.line, `this ${malformed.verb} directive is not complete`);
  const module = all('module')[0]?.words[0];
  if (module === undefined) return failed(1, 'there is no module directive');

  const replacements = new Map(
    all('replace').map(({ words }) => [
      words.slice(0, words.indexOf('=>')).join(' '),
      words.slice(words.indexOf('=>') + 1),
    ]),
  );
  const required = all('require');
  const packages = required.map(({ words, line }): Locked => {
    const [path = ''] = words;
    const [name = '', version] = replacements.get(words.join(' ')) ?? replacements.get(path) ?? words;
    const place = { key: words.join(' '), needs: [], line };
    if (version === undefined) return { ...place, name: path, origin: 'elsewhere' };
    return { ...place, name, origin: 'registry', version: version.replace(/^v/, '') };
  });
  const needs = required
    .filter(({ isIndirect }) => !isIndirect)
    .map(({ words }) => [words[0] as string, words.join(' ')] as const);

  const minor = Number(all('go')[0]?.words[0]?.split('.')[1] ?? 0);
  const notes = ["Go's standard library is not checked, since go.mod does not pin it"];
  if (minor < COMPLETE_SINCE_MINOR && required.length > 0)
    notes.push(
      `a go.mod for a Go before 1.${COMPLETE_SINCE_MINOR} may leave out indirect modules, which are then not checked`,
    );
  return { ok: true, value: { packages: [{ key: '', name: module, origin: 'own', needs }, ...packages], notes } };
}
