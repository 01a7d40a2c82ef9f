import { languageOf } from '../languages/languages.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { outsideImport, READING_CODE } from './attribute.ts';
import type { Inputs, TestFile } from './inputs.ts';

/**
 * What a test file's text shows it to be blind to, beyond its imports, where no run has shown what it uses:
 * the project's prose and other test files, or those and all other source files too.
 */
export type Blindness = 'none' | 'prose' | 'source';

/** A string that could be the path of a document. One with a space or a colon is a sentence or a URL. */
const NAMES_PROSE = [
  /["'`](?:[^\s"'`:]{0,200}\.)?(?:mdx?|rst|adoc)["'`]|[\w*}]\.markdown["'`]/,
  /["'`](?:[^\s"'`:]{0,200}\/)?(?:docs?|\.github|\.husky|\.troth)(?:\/[^\s"'`:]{0,200})?["'`]/,
  /["'`/](?:README|Readme|CHANGELOG|LICEN[CS]E)(?:\.\w+)?["'`]/,
];
/** Code that finds files without naming them, or starts a program that may. */
const ROAMS = [
  /child_process|worker_threads|\bsubprocess\b|os\/exec|new Worker\(|Deno\.Command|Bun\.(?:\$|spawn|Glob)|\bos\.(?:system|popen)\(/,
  /["'](?:execa|zx|shelljs|cross-spawn|(?:fast-|tiny)?glob(?:by)?)["']|import doctest/,
  /\b(?:readdir|opendir|listdir|scandir|iterdir|[ri]?glob|walkdir|(?:os|filepath)\.walk)(?:sync)?\(/i,
];
const LOADS_UNSEEN = /import\.meta\.glob|import(?:Actual|Mock)|[fF]ileSnapshot|loadEnvFile|require\.resolve|\beval\(/;
/** How a config or a test script has a runner load or build what no test imports. */
const SETS_UP = /setup|require|import|preload|loader|alias|plugin|workspace|projects|pretest|&&|\s-r\s/i;
const LOCKFILE = /[.-]lock\b|\.sum$/;

export async function blindnessFinder(
  project: Project,
  snapshot: Snapshot,
  { imports, testFiles }: Inputs,
): Promise<(target: TestFile) => Blindness> {
  const { runners } = await readSettings(project, snapshot);
  const paths = new Set(testFiles.flatMap(({ code, configuration }) => [...code, ...configuration]));
  const signs = derive(
    project.cache,
    snapshot,
    'reading-signs',
    [...paths].filter((path) => !LOCKFILE.test(path) || languageOf(path)),
    (text) => ({
      seesProse: [...NAMES_PROSE, ...ROAMS].some((pattern) => pattern.test(text)),
      reads: READING_CODE.test(text) || LOADS_UNSEEN.test(text),
      setsUp: SETS_UP.test(text),
    }),
    { maxBytes: 2e6, value: { seesProse: true, reads: true, setsUp: true } },
  );
  return (target) => {
    const { adapter, file, code, configuration } = target;
    const modules = [...code, ...configuration].filter(languageOf);
    if (adapter.unobserved || modules.some((path) => signs.get(path)?.seesProse)) return 'none';
    // A runner that hands out globals may also load helpers that nothing names.
    const isClosed =
      imports.edges(file).some(({ specifier }) => adapter.packages.includes(specifier)) &&
      !runners?.[adapter.name] &&
      !outsideImport(imports, modules) &&
      !modules.some((path) => signs.get(path)?.reads) &&
      !configuration.some((path) => signs.get(path)?.setsUp);
    return isClosed ? 'source' : 'prose';
  };
}
