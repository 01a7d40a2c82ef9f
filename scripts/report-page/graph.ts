import { count } from '../../lib/base/output/words.ts';
import { pagedList, searchable } from './controls.ts';
import { type Child, element } from './dom.ts';
import { draw, type Scene } from './drawing.ts';
import { behaviorsById, behaviorsIn, blastRadius, data, pathOf, testsIn } from './model.ts';
import { badge, behaviorDetails, behaviorLink, fileLink } from './parts.ts';

/** All that the drawing shows is in the panel too, as links, so the graph can be walked by keyboard. */
interface Selection {
  readonly scene: Scene;
  readonly panel: Child;
}

const MAX_FOCUS = 7;
const everyFile = [...data.files.keys()];

function blastRadiusOf(title: string, files: readonly number[]): Selection {
  const reached = blastRadius(files);
  const dependents = [...reached.keys()].slice(files.length);
  const behaviors = behaviorsIn(files);
  const tests = testsIn(reached.keys());
  return {
    scene: {
      files: [...reached.keys()],
      focus: files.length <= MAX_FOCUS ? files : [],
      ringOf: (file) => reached.get(file)?.depth ?? 0,
    },
    panel: [
      element('h2', { class: 'path' }, title),
      files.length > 1 && pagedList('files', files, fileLink),
      element('h4', {}, `Exercised by ${count(behaviors.length, 'behavior')}`),
      pagedList('behaviors', behaviors, behaviorLink),
      tests.length > 0 && [
        element('h4', {}, 'Tests with no spec'),
        pagedList('tests', tests, (each) => [fileLink(each.file), ` ${count(each.tests, 'test')}`]),
      ],
      element('h4', {}, `Blast radius: ${count(dependents.length, 'file')}`),
      pagedList('dependents', dependents, (file) => [
        fileLink(file),
        reached.get(file)?.depth === 1 && [' ', badge('direct')],
      ]),
      files.length === 1 && [
        element('h4', {}, 'Imports'),
        pagedList('imports', data.imports[files[0] as number] ?? [], fileLink),
      ],
    ],
  };
}

function select(kind: string, value: string): Selection {
  const behavior = kind === 'behavior' && behaviorsById.get(value);
  if (behavior) {
    const focus = behavior.test === undefined ? [] : [behavior.test];
    return {
      scene: { files: [...focus, ...behavior.exercises], focus },
      panel: [element('h2', {}, `${behavior.id} ${behavior.title} `, badge(behavior.state)), behaviorDetails(behavior)],
    };
  }
  if (kind === 'file' && data.files.includes(value)) return blastRadiusOf(value, [data.files.indexOf(value)]);
  if (kind === 'change' && data.change) return blastRadiusOf(`Changed since ${data.change.base}`, data.change.files);
  const folder = kind === 'folder' && value ? `${value}/` : '';
  const files = everyFile.filter((file) => pathOf(file).startsWith(folder));
  return {
    scene: { files, focus: [] },
    panel: [
      element('h2', { class: 'path' }, folder || 'All files'),
      element(
        'p',
        { class: 'muted' },
        'An arrow is an import. Choose a folder to open it, or a file to see its blast radius.',
      ),
      pagedList('files', files, fileLink),
    ],
  };
}

export function graph(kind: string, value: string): Child {
  const { scene, panel } = select(kind, value);
  const canvas = element('div', {
    class: 'canvas',
    role: 'img',
    'aria-label': 'The imports among the files that the panel lists',
  });
  const search = searchable('Find a file or a behavior', (matches, isSearching) => {
    if (!isSearching) return panel;
    const files = everyFile.filter((file) => matches(pathOf(file)));
    const behaviors = data.behaviors.filter(({ id, title }) => matches(`${id} ${title}`));
    return [
      element('h4', {}, 'Files'),
      pagedList('found-files', files, fileLink),
      element('h4', {}, 'Behaviors'),
      pagedList('found-behaviors', behaviors, behaviorLink),
    ];
  });
  // The library measures its container, which is on the page only once this view is.
  queueMicrotask(() => draw(canvas, scene));
  return element('div', { class: 'graph' }, canvas, element('aside', {}, search));
}
