import type { Element } from '../../../schemas/xml.ts';
import { compileGlob } from '../../base/glob.ts';
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { readSettingsOrNone } from '../../repo/settings.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Search } from '../runner.ts';
import { anyOf, type Matcher, regexes } from '../shared/discovery/start.ts';
import { isResource, type Module } from '../shared/java/builds.ts';
import { testClasses } from '../shared/java/search.ts';
import { activeIn, at, type Surefire, surefireOf, valueAt } from './pom.ts';
import { modulesListed, reactorOf } from './reactor.ts';

export interface MavenModule extends Module {
  readonly surefire: Surefire;
  /** Whether a run of some of its classes may go otherwise than they do in a run of all. */
  readonly needsAll: boolean;
}

const DEFAULT_INCLUDES = ['**/Test*.java', '**/*Test.java', '**/*Tests.java', '**/*TestCase.java'];
const MAX_PARENTS = 20;

/** Surefire takes `**\/*Test.java`, `CartTest`, `shop.*Test` and `%regex[.*Test.*]`, each at any depth. */
function matcherOf(pattern: string): Matcher {
  const [, regex] = /^%regex\[([^#]*).*\]$/.exec(pattern) ?? [];
  if (regex !== undefined) {
    const matches = regexes('', [`^/(?:${regex})$`]);
    return (path) => matches(path.replace(/\.java$/, '.class'));
  }
  const name = pattern
    .replace(/#.*/, '')
    .replace(/\.(java|class|\*)$/, '')
    .replaceAll('.', '/');
  return compileGlob(`**/${name.endsWith('**') ? `${name}/*` : name || '*'}.java`);
}

function chooser(surefire: Surefire): Matcher {
  if (['skipTests', 'skip', 'skipExec'].some(surefire.isOn) && !surefire.hasExecutions) return () => false;
  const listed = (name: string): string[] =>
    (surefire.setting(name)?.values ?? [])
      .flatMap((value) => (value.startsWith('%') ? value : value.split(/\s*,\s*/)))
      .filter((each) => !each.includes('${'));
  const asked = listed('test').length > 0 ? listed('test') : listed('includes');
  const wanted = asked.filter((each) => !each.startsWith('!'));
  const unwanted = [
    ...asked.filter((each) => each.startsWith('!')).map((each) => each.slice(1)),
    ...(surefire.hasExecutions ? [] : listed('excludes')),
  ];
  const includes = anyOf(
    [...wanted, ...(wanted.length === 0 || surefire.hasExecutions ? DEFAULT_INCLUDES : [])].map(matcherOf),
  );
  const excludes = anyOf(unwanted.filter((each) => !each.includes('#')).map(matcherOf));
  return (path) => includes(path) && !excludes(path);
}

export const modulesIn = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<MavenModule[]> => {
  const { rootOf } = await project.schemas.xml();
  const files = [...snapshot.files.keys()].filter((path) => nameOf(path) === 'pom.xml' && !isResource(path));
  const poms = new Map(files.map((path) => [folderOf(path), rootOf(readText(snapshot, path) ?? '')]));
  const byArtifact = new Map([...poms].map(([folder, pom]) => [valueAt(pom, 'artifactId'), folder]));
  const parentOf = (folder: string): string | undefined => {
    const name = valueAt(poms.get(folder), 'parent/artifactId');
    const above = foldersAbove(folder).find(
      (each) => each !== folder && valueAt(poms.get(each), 'artifactId') === name,
    );
    return name === undefined ? undefined : (above ?? byArtifact.get(name));
  };
  const artifactsIn = (element: Element): string[] =>
    /^(dependencyManagement|modules)$/.test(element.name)
      ? at([element], 'dependencies/dependency')
          .filter((each) => valueAt(each, 'scope') === 'import')
          .flatMap(artifactsIn)
      : element.name === 'artifactId'
        ? [element.value]
        : element.children.flatMap(artifactsIn);

  return [...poms.keys()].map((folder) => {
    const lineage = [folder];
    for (let parent = parentOf(folder); parent !== undefined && lineage.length < MAX_PARENTS; parent = parentOf(parent))
      lineage.push(parent);
    const [own, root] = [lineage.map((each) => poms.get(each)), reactorOf(snapshot, joinPath(folder, 'pom.xml'))];
    const surefire = surefireOf(own, readText(snapshot, joinPath(root, '.mvn/maven.config')));
    const named = own.flatMap((pom) => (pom ? artifactsIn(pom) : [])).map((name) => surefire.filled(name));
    const others = [...poms.keys()].filter((each) => each !== folder && isWithin(each, root));
    const isNeeded = (other: string): boolean =>
      named.some((name) => name.includes('${') || name === valueAt(poms.get(other), 'artifactId'));
    const written = at(activeIn(own), 'build/testSourceDirectory')[0]?.value ?? 'src/test/java';
    const sources = joinPath(folder, surefire.filled(written).replace(/^\$\{(project\.)?basedir\}\/?/, ''));
    // A module that the pom above it leaves out is built only when it is asked for.
    const isLeftOut =
      root !== '' &&
      foldersAbove(root).some((above) => poms.has(above) && modulesListed(undefined, snapshot)(above).length > 0);
    const [chooses, plugins] = [chooser(surefire), at(activeIn(own), 'build/plugins/plugin')];
    const measures = plugins.some(
      (each) =>
        valueAt(each, 'artifactId') === 'jacoco-maven-plugin' &&
        at([each], 'executions/execution/phase').some(({ value }) => value === 'test'),
    );
    return {
      folder,
      root,
      surefire,
      needs: others.filter(isNeeded),
      needsAll:
        measures ||
        surefire.hasExecutions ||
        ['test', 'includesFile', 'excludesFile', 'suiteXmlFiles'].some(surefire.setting) ||
        ['includes', 'excludes'].some(
          (name) =>
            surefire.setting(name)?.values.some((each) => /[#$]/.test(each)) ||
            surefire.setting(name)?.values.length === 0 ||
            (name === 'excludes' && !!surefire.setting(name)),
        ),
      sourcesOf: (path) => (isWithin(path, sources) ? sources : undefined),
      runs: (_, path) => !isLeftOut && chooses(path),
    };
  });
});

/** A project that has both builds is Maven's, unless the settings speak of Gradle alone. */
export const search: Search = async (project, snapshot, { paths }) => {
  const { runners } = await readSettingsOrNone(project, snapshot);
  const yields = (folder: string): boolean =>
    !!runners?.gradle &&
    !runners.maven &&
    ['build.gradle', 'build.gradle.kts'].some((name) => snapshot.files.has(joinPath(folder, name)));
  const modules = (await modulesIn(project, snapshot)).filter(({ root }) => !yields(root));
  return testClasses(project, snapshot, paths, modules, 'maven');
};
