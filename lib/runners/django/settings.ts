import { memoize } from '../../base/collections.ts';
import { folderOf, joinPath, nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { isPython } from '../shared/python/runners.ts';
import { modulesNamed, ownPaths } from './modules.ts';
import { type Site, settingsNameOf } from './sites.ts';

/** The modules of settings that a site's tests may run under, and those that hold a `TEST_RUNNER`. */
export type SiteSettings = Readonly<Record<'settings' | 'runners', readonly string[]>>;

const all = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name]) => name as string);

const namesIn = (text: string) => ({
  settings: [
    ...all(text, /DJANGO_SETTINGS_MODULE["']\]?\s*[,=]\s*["']([\w.]+)["']/g),
    ...all(text, /["'](?:--settings=)?((?:\w+\.)*\w*settings\w*(?:\.[a-z_]+)?)["']/g),
  ],
  bases: all(text, /^\s*from +([\w.]+) +import +\*/gm),
  runners: all(text, /\bTEST_RUNNER["']?\s*[=:]\s*\(?\s*["']([\w.]+)["']/g),
});

const readNames = (project: Project, snapshot: Snapshot, file: string): ReturnType<typeof namesIn> =>
  derive(project.cache, snapshot, 'django-names', [file], namesIn, { maxBytes: 2e6, value: namesIn('') }).get(file) ??
  namesIn('');

/** Some modules of settings, with those that they start from. */
function withBases(project: Project, snapshot: Snapshot, files: readonly string[]): string[] {
  const reached = new Set(files);
  for (const file of reached)
    for (const name of readNames(project, snapshot, file).bases) {
      const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(name) ?? [];
      const stem = joinPath(file, '../'.repeat(dots.length), rest.replaceAll('.', '/'));
      const relative = [`${stem}.py`, joinPath(stem, '__init__.py')].filter((path) => snapshot.files.has(path));
      for (const base of dots ? relative : modulesNamed(snapshot, name, file)) reached.add(base);
    }
  return [...reached];
}

const settingsNamedIn = (project: Project, snapshot: Snapshot, script: string): string[] =>
  readNames(project, snapshot, script).settings.flatMap((name) => modulesNamed(snapshot, name, script));

export const settingsOf = perSnapshot((project: Project, snapshot: Snapshot) =>
  memoize((site: Site): SiteSettings => {
    const [name, from] = [settingsNameOf(site), site.script || joinPath(site.folder, '_')];
    const named = name ? modulesNamed(snapshot, name, from) : [];
    const scripted = site.script ? settingsNamedIn(project, snapshot, site.script) : [];
    const settings = withBases(project, snapshot, [...named, ...scripted]);
    const runners = [
      ...[...settings, ...(site.script ? [site.script] : [])].flatMap(
        (file) => readNames(project, snapshot, file).runners,
      ),
      ...site.flags.flatMap((flag) => /^--testrunner=(.*)/.exec(flag)?.[1] ?? []),
    ];
    return { settings, runners: runners.flatMap((each) => modulesNamed(snapshot, each, from)) };
  }),
);

/** Whether a module of settings is for tests by its name or its folder, as `settings/test.py` and `ci_settings.py` are. */
export const isForTests = (path: string): boolean =>
  /(^|[_.])(tests?(ing|settings)?|ci|tox)[_.]/.test(nameOf(path)) || /(^|\/)test\w*(\/|$)/.test(folderOf(path));

/** The settings that the product itself runs under. */
export function productSettings(project: Project, snapshot: Snapshot): string[] {
  const entries = ownPaths(undefined, snapshot).filter(
    (path) => isPython(path) && /^(manage|[wa]sgi)\./.test(nameOf(path)),
  );
  const named = entries.flatMap((entry) => settingsNamedIn(project, snapshot, entry));
  return withBases(
    project,
    snapshot,
    named.filter((path) => !isForTests(path)),
  );
}
