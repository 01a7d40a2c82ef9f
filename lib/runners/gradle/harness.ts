import { lineFinder } from '../../base/line-ends.ts';
import type { Project } from '../../repo/project.ts';
import { spliced } from '../../syntax/splices.ts';
import type { Manifest } from '../runner.ts';
import { moduleOf, tagFilter } from '../shared/java/builds.ts';
import { modulesIn } from './modules.ts';
import { givenTo, stringsIn, type TestBlock, testBlocksIn, withoutComments } from './scripts.ts';

// What configures the `test` task is the harness. The rest of a script, with its dependencies, is the product's.

const withoutBlocks = (script: string): string =>
  spliced(
    script,
    testBlocksIn(script).map(({ start, end }) => ({ start, end, put: '' })),
  );

/** A block as it could stand at the end of a script. */
const standingAlone = ({ text, around }: TestBlock): string =>
  around.reduceRight((inner, header) => `${header} {\n${inner}\n}`, text);

const linesOf = (text: string): string =>
  text
    .split('\n')
    .flatMap((line) => line.trim() || [])
    .join('\n');

export const open = (project: Project): Manifest => ({
  halvesOf: (text) => ({
    product: linesOf(withoutComments(withoutBlocks(text))),
    tests: linesOf(testBlocksIn(text).map(standingAlone).join('\n')),
  }),
  join: (product, harness) => [withoutBlocks(product), ...testBlocksIn(harness).map(standingAlone)].join('\n'),
  entries(text) {
    // `withType(Test)` also reaches tasks that may run just what `test` leaves out.
    const blocks = testBlocksIn(text).filter(({ around }) =>
      around.every((header) => /^(tasks|allprojects|subprojects)$/.test(header)),
    );
    return blocks.flatMap((block) =>
      ['include', 'exclude'].flatMap((verb) =>
        tagFilter(
          givenTo([block], `${verb}(?:Tags|Categories)`).flatMap(stringsIn),
          verb === 'exclude',
          lineFinder(text)(block.start),
        ),
      ),
    );
  },
  async ignoresFailures(snapshot, file) {
    const { blocks = [], shared = [] } = moduleOf(await modulesIn(project, snapshot), file) ?? {};
    return [...blocks, ...shared].some(({ text }) =>
      /\b(ignoreFailures|setIgnoreFailures)\b(?![\s=(]*false\b)/.test(text),
    );
  },
});
