import { joinPath } from '../../base/paths.ts';
import { filesUnder } from '../../repo/snapshot.ts';
import { lazily, type Runner } from '../runner.ts';
import { configFiles, isJavaScriptTest, isScript, startedAs } from '../shared/javascript/runners.ts';
import { byNearest } from '../shared/package-folder.ts';

const packageOf = byNearest(['package.json']);

export const jasmine: Runner = {
  name: 'jasmine',
  sharesProcess: true,
  isTestFile: (path) => isJavaScriptTest(path) || (isScript(path) && /Spec\.\w+$/.test(path)),
  weaves: 'javascript',
  packages: ['jasmine'],
  sign: /"jasmine"/,
  lastingCalls: /^(before|after)(Each|All)$/,
  configFiles: configFiles(/jasmine\.\w+/),
  packageOf,
  companions: (_project, snapshot, file) =>
    ['spec/support', 'spec/helpers'].flatMap((folder) =>
      filesUnder(snapshot, joinPath(packageOf(snapshot, file), folder)),
    ),
  command: startedAs('jasmine'),
  focusesAcrossFiles: true,
  config: {
    defaultSetUp: ['spec/helpers/**'],
    code: () => import('../shared/javascript/config.ts'),
    finderKeys: ['spec_dir', 'spec_files'],
    settings: {},
  },
  finder: () => import('./find.ts'),
  run: lazily(() => import('./run.ts')),
};
