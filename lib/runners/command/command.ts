import { lazily, type Runner } from '../runner.ts';

/** A runner that `runners.<name>.command` starts. */
export const commandRunner = (name: string): Runner => ({
  name,
  isTestFile: (path) => /(^|\/)test_[^/]*$|([._-](test|spec)|Tests?|IT|Spec)\.\w+$/.test(path),
  packages: [],
  configFiles: /^$/,
  unobserved: 'runs through a command',
  packageOf: () => '',
  run: lazily(() => import('./run.ts')),
});
