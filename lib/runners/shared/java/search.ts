import { groupBy } from '../../../base/collections.ts';
import { bareNameOf } from '../../../base/paths.ts';
import { tokenize } from '../../../languages/java/imports/lexer.ts';
import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { STRING, textOf } from '../../../syntax/tokens.ts';
import type { Found } from '../../runner.ts';
import { isAside } from '../discovery/places.ts';
import { below } from '../discovery/start.ts';
import { type Module, moduleOf } from './builds.ts';

/** What the tokens of a file show of its classes. */
interface Classes {
  /** The top-level classes that are not abstract. */
  readonly concrete: readonly string[];
  readonly bases: readonly string[];
  readonly hasTests: boolean;
}

const MARK =
  /@ ([a-z\d]+ \. )*(\w*Test|TestFactory|TestTemplate|Theory|Property|Suite|RunWith)\b(?! \.)| extends (junit \. framework \. )?TestCase /;
const LARGE = { maxBytes: 2e6, value: { concrete: [], bases: [], hasTests: false } };

function classesIn(text: string): Classes {
  const tokens = tokenize(text);
  const [all, outer] = [[] as string[], [] as string[]];
  for (let [index, depth] = [0, 0]; index < tokens.length; index++) {
    const word = tokens.kinds[index] === STRING ? '""' : textOf(tokens, index);
    if (word === '}') depth--;
    all.push(word);
    if (depth === 0) outer.push(word);
    if (word === '{') depth++;
  }
  const headers = outer.join(' ').split('{');
  const supertypes = headers.flatMap(
    (header) => / (?:extends|implements) (.*)/.exec(header)?.[1]?.match(/\p{Lu}[\p{L}\p{N}_$]*/gu) ?? [],
  );
  return {
    concrete: headers.flatMap((header) =>
      /\babstract\b/.test(header) ? [] : (/(?<!\. )\bclass (\S+)/.exec(header)?.[1] ?? []),
    ),
    bases: supertypes,
    hasTests: MARK.test(all.join(' ')),
  };
}

/** The files of classes with tests, their own or inherited. Those that the plain build passes over are guarded and not run. */
export function testClasses(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
  modules: readonly Module[],
  adapter: string,
): Found[] {
  const places = paths.flatMap((path) => {
    const module = path.endsWith('.java') ? moduleOf(modules, path) : undefined;
    const sources = module?.sourcesOf(path);
    return module && sources !== undefined ? [{ path, module, sources }] : [];
  });
  const files = places.map(({ path }) => path);
  const classes = derive<Classes>(project.cache, snapshot, 'java-classes', files, classesIn, LARGE);
  const byName = groupBy(files, bareNameOf);
  const holdsTests = (path: string, seen: Set<string>): boolean => {
    const { hasTests = false, bases = [] } = seen.has(path) ? {} : (classes.get(path) ?? {});
    seen.add(path);
    // A base class from a library may have tests, as those of a compatibility kit do.
    const inherits = (base: string): boolean =>
      byName.get(base)?.some((file) => holdsTests(file, seen)) ?? /Test(s|Case|Base|Suite)?$|Contract$/.test(base);
    return hasTests || bases.some(inherits);
  };
  return places.flatMap(({ path, module, sources }): Found[] => {
    const own = classes.get(path)?.concrete ?? [];
    if (own.length === 0 || !holdsTests(path, new Set())) return [];
    const isRun = own.some((name) =>
      module.runs(
        sources,
        below(sources, path).replace(/[^/]*$/, () => `${name}.java`),
      ),
    );
    return [[path, adapter, isRun && !isAside(`${module.root}/`)]];
  });
}
