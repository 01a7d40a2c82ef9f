import { nameOf } from '../../base/paths.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import type { Matcher } from '../shared/discovery/start.ts';
import { isPython, isPythonTest } from '../shared/python/runners.ts';

/** The last word of each module, and the name of each text file, that some code hands to unittest. */
type Handed = Readonly<Record<'modules' | 'documents', readonly string[]>>;

/** For an argument that is not written out. */
const ANY = '*';
const CALL = /\bDoc(Test|File)Suite\(\s*(?=[^\s)])(?!(?!module\b)\w+\s*=)((?:[^()]|\([^()]*\)){0,500})/g;

const FUNCTION = /^def (\w+).*(?:\r?\n(?:[ \t)].*)?)*/gm;
const CALLED_BY_NAME = /^(load_tests|additional_tests|test\w*|\w*suite)$/;

/** Without its comments, and the functions that neither a runner nor the file calls. */
function liveCode(text: string): string {
  const code = text.replace(/^\s*#.*/gm, '');
  return code.replace(FUNCTION, (whole, name: string) =>
    /\bDoc(Test|File)Suite\(/.test(whole) && !CALLED_BY_NAME.test(name) && code.split(name).length === 2 ? '' : whole,
  );
}

function handedIn(text: string): Handed {
  const [modules, documents] = [[] as string[], [] as string[]];
  for (const [, kind, list = ''] of liveCode(text).matchAll(CALL)) {
    const words = list.split(',').map((word) => word.replace(/^\s*module\s*=/, '').trim());
    const given = words.filter((word) => word && !/^\w+\s*=/.test(word));
    if (kind === 'Test') modules.push(/^["']?(?:\w+\.)*(\w+)["']?$/.exec(given[0] ?? '')?.[1] ?? ANY);
    else documents.push(...given.map((word) => /^["'](?:.*\/)?([^"'/{]+)["']$/.exec(word)?.[1] ?? ANY));
  }
  return { modules: modules.filter((name) => name !== '__name__'), documents };
}

const wordOf = (path: string): string =>
  isPython(path) ? nameOf(path.replace(/(\/__init__)?\.py$/, '')) : nameOf(path);

/** The test files that hand doctests to unittest, as `load_tests` does, each with the files that it may hand over. */
export const loadersIn = perSnapshot((project: Project, snapshot: Snapshot): Map<string, Matcher> => {
  const paths = [...snapshot.files.keys()];
  const candidates = paths.filter((path) => isPython(path) && (isPythonTest(path) || isTestCode(path)));
  const large = { maxBytes: 2e6, value: { modules: [], documents: [] } };
  const loaders = [...derive<Handed>(project.cache, snapshot, 'handed-doctests', candidates, handedIn, large)].filter(
    ([, { modules, documents }]) => modules.length + documents.length > 0,
  );
  const known = new Set(loaders.length > 0 ? paths.map(wordOf) : []);
  // A name that no file has is a variable, which may hold any.
  const takes = (names: readonly string[], path: string): boolean =>
    names.some((name) => name === wordOf(path) || !known.has(name));
  return new Map(
    loaders.map(([file, { modules, documents }]) => [
      file,
      (path) => path !== file && takes(isPython(path) ? modules : documents, path),
    ]),
  );
});

export const loadersOf = (project: Project, snapshot: Snapshot, file: string): string[] =>
  [...loadersIn(project, snapshot)].flatMap(([loader, hands]) => (hands(file) ? loader : []));
