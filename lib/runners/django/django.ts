import { perSnapshot, type Snapshot } from '../../repo/snapshot.ts';
import { type Batch, lazily, type Runner } from '../runner.ts';
import { isDiscoverable, PYTHON } from '../shared/python/runners.ts';

/** A project that Django can run has a script that starts it, or a module of settings. */
const AMONG = /(^|\/)(manage|run_?tests|\w*settings(\w*|\/\w+))\.py$/;

const mayUseDjango = perSnapshot((_: undefined, { files }: Snapshot) =>
  [...files.keys()].some((path) => AMONG.test(path)),
);

/** What Django loads for a test file, whichever runner has it do so. */
export const loadedByDjango: NonNullable<Runner['companions']> = async (project, snapshot, file) =>
  mayUseDjango(undefined, snapshot) ? (await import('./companions.ts')).companionsOf(project, snapshot, file) : [];

/** A batch of pytest's, with the settings that its project gives pytest-django from outside pytest's config. */
export async function withDjangoSettings(batch: Batch): Promise<Batch> {
  if (!mayUseDjango(undefined, batch.snapshot) || batch.project.env.DJANGO_SETTINGS_MODULE) return batch;
  const launch = (await import('./run.ts')).launchOf(batch, batch.files[0] as string);
  if (!launch?.isPytests) return batch;
  return { ...batch, run: (program, args, env, files) => batch.run(program, args, { ...launch.env, ...env }, files) };
}

/** `manage.py test`, and the scripts and commands that stand in for it. Under pytest-django, tests are pytest's. */
export const django: Runner = {
  ...PYTHON,
  name: 'django',
  isTestFile: isDiscoverable,
  launcher: { among: AMONG, load: () => import('./launcher.ts') },
  packages: [],
  companions: loadedByDjango,
  needsCopy: () => true,
  run: lazily(() => import('./run.ts')),
  loadsOnce: true,
  trials: () => import('./run.ts'),
};
