import { extensionOf, folderOf, isWithin, nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import type { Change } from '../../store/change.ts';
import { derive } from '../../store/derive.ts';
import { SETTINGS_FILE } from '../../store/settings.ts';
import { dialectOf } from '../outline/dialects.ts';
import { configFinder, isRunnerConfig, setUpFiles } from '../runner-config/configs.ts';
import type { Behavior } from '../specs.ts';
import { testCodeMatcher } from '../test-files.ts';
import { guardMatcher } from './guarantee.ts';
import { featuresFolder } from './surroundings.ts';

/** What decides where an import leads. */
const RESOLVER_CONFIG = /^([jt]sconfig.*\.json|deno\.jsonc?|import_map\.json|go\.(mod|work)|pnpm-workspace\.yaml)$/;

/**
 * Whether a change touches anything that a guarantee can be made of. It goes by paths and runner configs alone, so that
 * a commit to the code under test reads no test.
 */
export async function mayChangeGuarantees(
  project: Project,
  { base, head, paths }: Change,
  behaviors: readonly Behavior[],
): Promise<boolean> {
  if (behaviors.length === 0) return false;
  const changed = [...paths];
  if (changed.some((path) => path === SETTINGS_FILE || isRunnerConfig(path) || RESOLVER_CONFIG.test(nameOf(path))))
    return true;
  if (behaviors.some(({ spec, test }) => paths.has(spec.file) || paths.has(test?.file ?? ''))) return true;
  if (changed.some(await testCodeMatcher(project, [base]))) return true;
  const guards = new Set(behaviors.flatMap((behavior) => behavior.guards));
  if ([...guards].some((guard) => changed.some(guardMatcher(guard)))) return true;

  const runs = new Map(
    behaviors.flatMap(({ adapter, test }) =>
      test ? [[`${adapter} ${folderOf(test.file)}`, { adapter, file: test.file }] as const] : [],
    ),
  );
  const findConfigs = await configFinder(project, head);
  const isInSetUp = [...runs.values()].some(({ adapter, file }) => {
    const configs = findConfigs(adapter, file);
    const isNearFeature =
      extensionOf(file) === '.feature' && changed.some((path) => isWithin(path, featuresFolder(file)));
    return (
      isNearFeature || [...setUpFiles(base, configs), ...setUpFiles(head, configs)].some((path) => paths.has(path))
    );
  });
  if (isInSetUp || changed.every(dialectOf)) return isInSetUp;

  // A file snapshot may lie anywhere.
  const testFiles = behaviors.flatMap(({ adapter, test }) => (adapter === 'vitest' && test ? [test.file] : []));
  const hasFileSnapshots = (text: string): boolean => text.includes('toMatchFileSnapshot');
  return [...derive(project.cache, base, 'has-file-snapshots', testFiles, hasFileSnapshots).values()].includes(true);
}
