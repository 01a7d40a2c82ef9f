import { groupBy } from '../../base/collections.ts';
import { cleanPath, folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { mayBeFixture } from '../shared/discovery/places.ts';
import { holdsCommands, isAtTheRoot } from '../shared/python/command-files.ts';
import { PYTHON } from '../shared/python/runners.ts';
import { type Command, djangoCommands } from './commands.ts';
import { modulesNamed, ownPaths } from './modules.ts';

/** How a project starts Django's tests. Its paths are project paths. */
export interface Launch {
  readonly folder: string;
  /** `manage.py` or `runtests.py`. Empty for `python -m django`. */
  readonly script: string;
  /** With none, Django searches `folder`. */
  readonly labels: readonly string[];
  readonly flags: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

export interface Site extends Launch {
  /** The files whose commands start it. */
  readonly namedIn: readonly string[];
  /** Its tests are run by pytest-django, or by a pytest that a `conftest.py` sets Django up for. */
  readonly isPytests: boolean;
  /** Set if that pytest takes only its usual files, among which is no `tests.py`. */
  readonly leavesTestsPy?: boolean;
}

const SCRIPT = /^(manage|run_?tests)\.py$/;
const SETS_UP_PYTEST = /^(\.?pytest\.(ini|toml)|conftest\.py|pyproject\.toml|setup\.cfg|tox\.ini)$/;
const PYTEST_SETTINGS =
  /^\[(?:tool[.:])?pytest\b.*(?:\r?\n(?!\[).*)*?\r?\n.*(?:DJANGO_SETTINGS_MODULE["']? *= *["']?|--ds[= ]["']?)([\w.]+)/im;

const ANY_SETTINGS = /^[^#\n]*(?:DJANGO_SETTINGS_MODULE["']? *[:?]?[=:,]|--ds[= ])\s*["']?(\w[\w.]*)/m;

const OF_PYTEST = { script: '', labels: [], flags: [], env: {}, namedIn: [], isPytests: true };

export const isManage = (script: string): boolean => nameOf(script) === 'manage.py';

/** What one script or manifest says of Django and pytest. */
const signsIn = (text: string) => ({
  namesDjango: /django/i.test(text),
  runsPytest: /\bpytest\.main\b|^\s*import pytest\b/m.test(text),
  hasPlugin: /^[^#\n]*pytest[-_]django/m.test(text),
  setsUp: /\bdjango\.setup\(|\bsettings\.configure\(|DJANGO_SETTINGS_MODULE/.test(text),
  namesFiles: /\bpython_files\b/.test(text),
  settings: PYTEST_SETTINGS.exec(text)?.[1] ?? '',
  anySettings: ANY_SETTINGS.exec(text)?.[1] ?? '',
});

/** Where a command starts, and its script. A `working-directory` may be meant for another step, so the script decides. */
function placeOf(command: Command, scripts: readonly string[]): Pick<Launch, 'folder' | 'script'> | undefined {
  const [moved, written] = [joinPath(command.folder, command.moves), cleanPath(command.script)];
  if (!command.script) return { folder: /[${]/.test(moved) ? command.folder : moved, script: '' };
  for (const folder of [moved, command.folder])
    if (scripts.includes(joinPath(folder, written))) return { folder, script: joinPath(folder, written) };
  const [script, other] = scripts.filter((path) => path.endsWith(`/${written}`) && isWithin(path, command.folder));
  return script && !other ? { folder: script.slice(0, -written.length - 1), script } : undefined;
}

export const settingsNameOf = ({ flags, env }: Pick<Launch, 'flags' | 'env'>): string | undefined =>
  flags.find((flag) => flag.startsWith('--settings='))?.slice('--settings='.length) ?? env.DJANGO_SETTINGS_MODULE;

/** Several commands run all that any of them does, with the settings of the first. */
function merged(snapshot: Snapshot, place: Pick<Launch, 'folder' | 'script'>, commands: readonly Command[]): Launch {
  const { folder, script } = place;
  const isOwn = (name: string | undefined): boolean =>
    !!name && modulesNamed(snapshot, name, joinPath(folder, '_')).length > 0;
  const first = commands.find((each) => !settingsNameOf(each) || isOwn(settingsNameOf(each)));
  // A runner from a package writes reports or colours the output, and is often installed only in the CI.
  const flags = first?.flags.filter((flag) => !flag.startsWith('--testrunner=') || isOwn(flag.split('=')[1])) ?? [];
  const filters = first?.filters.filter((flag) => commands.every((each) => each.filters.includes(flag))) ?? [];
  const env = first?.env ?? {};
  if (script && !isManage(script))
    return { folder, script, labels: first?.labels ?? [], flags: [...flags, ...filters], env };
  const labels = commands.flatMap((each) => (each.labels.length > 0 ? each.labels : '.'));
  if (script && isWithin(script, folder))
    labels.unshift(folderOf(script).slice(folder.length).replace(/^\//, '') || '.');
  const all = [...new Set(labels)];
  return { folder, script, labels: all.join() === '.' ? [] : all, flags: [...flags, ...filters], env };
}

/** The sites of a project: pytest's, those that a command names, and then the others, the deepest first. */
export const sitesIn = perSnapshot((project: Project, snapshot: Snapshot): Site[] => {
  const paths = ownPaths(undefined, snapshot).filter((path) => !mayBeFixture(path));
  const isManifest = (path: string): boolean =>
    PYTHON.manifests.test(nameOf(path)) || /(^|\/)(requirements\/[^/]+|setup\.py)$/.test(path);
  const read = paths.filter(
    (path) => SCRIPT.test(nameOf(path)) || SETS_UP_PYTEST.test(nameOf(path)) || isManifest(path) || holdsCommands(path),
  );
  const signs = derive(project.cache, snapshot, 'django-signs', read, signsIn, { maxBytes: 2e6, value: signsIn('') });
  const scripts = read.filter(
    (path) => SCRIPT.test(nameOf(path)) && signs.get(path)?.namesDjango && !signs.get(path)?.runsPytest,
  );
  const placed = djangoCommands(project, snapshot, paths).flatMap((command) => {
    const place = placeOf(command, scripts);
    return place && (place.script || settingsNameOf(command)) ? { command, place } : [];
  });
  const named = [...groupBy(placed, ({ place }) => place.script || place.folder).values()].map((some) => {
    const commands = some.map(({ command }) => command);
    const launch = merged(snapshot, (some[0] as (typeof some)[number]).place, commands);
    return { ...launch, namedIn: [...new Set(commands.map(({ file }) => file))] };
  });
  const unnamed = scripts
    .filter((script) => !named.some((site) => site.script === script))
    .sort((a, b) => foldersAbove(b).length - foldersAbove(a).length || Number(isManage(a)) - Number(isManage(b)))
    .map((script) => {
      const folder = isManage(script) ? folderOf(script) : PYTHON.packageOf(snapshot, script);
      return { folder, script, labels: [], flags: [], env: {}, namedIn: [] };
    });

  const homeOf = (path: string): string => folderOf(path).replace(/(^|\/)(requirements|tests?)$/, '');
  const configs = read.filter(
    (path) => signs.get(path)?.settings || (nameOf(path) === 'conftest.py' && signs.get(path)?.setsUp),
  );
  const plugins = read.filter((path) => isManifest(path) && signs.get(path)?.hasPlugin);
  const serves = (folder: string) => (path: string) => isWithin(folder, homeOf(path));
  const configured = configs.map((path): Site => {
    const name = signs.get(path)?.settings;
    return { ...OF_PYTEST, folder: homeOf(path), flags: name ? [`--settings=${name}`] : [] };
  });
  // Where the plug-in is only installed, it gets its settings from a command or the developer's shell.
  const installed = [...new Set(plugins.map(homeOf))]
    .filter((folder) => !configs.some(serves(folder)) && !named.some((site) => isWithin(site.folder, folder)))
    .flatMap((folder): Site[] => {
      const near = read.filter((path) => isWithin(path, folder) || isAtTheRoot(path));
      const name = [...near.filter(holdsCommands), ...near].map((path) => signs.get(path)?.anySettings).find(Boolean);
      const leavesTestsPy = !near.some((path) => signs.get(path)?.namesFiles);
      return name ? [{ ...OF_PYTEST, folder, env: { DJANGO_SETTINGS_MODULE: name }, leavesTestsPy }] : [];
    });
  return [...configured, ...installed, ...[...named, ...unnamed].map((site) => ({ ...site, isPytests: false }))];
});
