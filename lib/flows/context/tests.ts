import { count, sample } from '../../base/output/words.ts';
import { internalImports, loadGraph } from '../../graph/code-graph.ts';
import { gatherGuarded } from '../status/guarded-tests.ts';
import type { Gathered, Item, Subject } from './item.ts';

/** The test files that guard a change though no spec names their tests. There may be hundreds, so none is required. */
export async function gatherTests({ project, snapshot, changed, radius }: Subject): Promise<Gathered> {
  const graph = await loadGraph(project, snapshot);
  const files = await gatherGuarded(project, snapshot, (file) => changed.has(file) || radius.has(file));
  const items = files.map(({ file, tests, red, flaky, exercises }): Item => {
    const imported = [...internalImports(graph.files.get(file))].filter((path) => changed.has(path));
    const ran = exercises.filter((path) => changed.has(path));
    const why =
      (changed.has(file) && 'is being changed') ||
      (ran.length > 0 && `runs ${sample(ran, 1)}`) ||
      (imported.length > 0 && `imports ${sample(imported, 1)}`);
    const title = [
      count(tests, 'test'),
      red.length > 0 && `${red.length} red`,
      flaky.length > 0 && `${flaky.length} flaky`,
    ];
    return {
      id: file,
      title: title.filter(Boolean).join(', '),
      why: why || 'lies downstream',
      need: why ? 'near' : 'far',
      details: [],
    };
  });
  return { items, notes: [], isAbsent: false };
}
