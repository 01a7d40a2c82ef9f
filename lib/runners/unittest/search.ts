import { builtin } from '../../graph/builtin.ts';
import { isInternal } from '../../languages/contract.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { derive } from '../../repo/derive.ts';
import type { Found, Search } from '../runner.ts';
import { isAside } from '../shared/discovery/places.ts';
import { SUITE_LIST } from '../shared/python/runners.ts';

const hasTestMethod = (text: string): boolean => /^[ \t]+(async )?def test/m.test(text);

/** A package of tests may gather its suite by importing the modules. One import alone is that of a base class. */
export const search: Search = async (project, snapshot, { paths }) => {
  const lists = paths.filter((path) => SUITE_LIST.test(path));
  return [...(await builtin.extract(project, snapshot, lists))].flatMap(([list, { imports }]): Found[] => {
    const loaded = imports.flatMap(({ to }) => (isInternal(to) && isTestCode(to) && to !== list ? to : []));
    const modules = [...derive(project.cache, snapshot, 'has-test-method', loaded, hasTestMethod)].filter(
      ([, has]) => has,
    );
    return modules.length > 1 ? modules.map(([file]) => [file, 'unittest', !isAside(list)]) : [];
  });
};
