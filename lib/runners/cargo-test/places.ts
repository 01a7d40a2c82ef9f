import { posix } from 'node:path';
import { joinPath } from '../../base/paths.ts';
import { type Crates, mayBeReported } from '../../languages/rust/crates/crates.ts';
import type { Target } from '../../languages/rust/crates/packages.ts';
import { titleOf } from '../../languages/rust/examples/examples.ts';
import { type Outline, testCases } from '../../syntax/outline.ts';
import type { ReportedTest } from '../runner.ts';

/** `file` is a project path. */
export type Place = Pick<ReportedTest, 'file' | 'titles' | 'row'>;

/** Where a test stands that a crate's program names by its modules, as in `cart::tests::adds::case_1`. */
export function placeFinder(
  crates: Crates,
  target: Target,
  outlines: ReadonlyMap<string, Outline>,
): (name: string) => Place {
  const files = [...crates.filesOf(target)]
    .filter(([file]) => mayBeReported(crates, file))
    .sort(([, a], [, b]) => b.path.length - a.path.length);
  const written = new Map<string, Place>();
  for (const [file, { path }] of files.toReversed())
    for (const { titles } of outlines.has(file) ? testCases(outlines.get(file) as Outline) : []) {
      // Two files under different `cfg`s may be one module. Which of them was built, no report says.
      written.set([...path, ...titles].join('::'), { file, titles });
    }
  return (name) => {
    const steps = name.split('::').map((step) => step.replace(/^r#/, ''));
    const [file = target.root, { path = [] } = {}] =
      files.find(([, each]) => each.path.every((step, at) => step === steps[at] && at < steps.length - 1)) ?? [];
    for (let end = steps.length; end > path.length; end--) {
      const found = written.get(steps.slice(0, end).join('::'));
      if (found) return end === steps.length ? found : { ...found, row: steps.slice(end).join('::') };
    }
    return { file, titles: steps.slice(path.length) };
  };
}

/** Doc tests are known by their item, since their lines move with every edit above them. */
export function examplePlaces(
  crates: Crates,
  library: Target,
  outlines: ReadonlyMap<string, Outline>,
  names: readonly string[],
): Map<string, Place> {
  const counts = new Map<string, number>();
  const read = names.map((name) => {
    const [, path = '', item = '', line = '0'] = /^(.*?) - (.*?) ?\(line (\d+)\)/.exec(name) ?? [];
    return { name, path: posix.normalize(path.replaceAll('\\', '/')), item, line: Number(line) };
  });
  return new Map(
    read
      .sort((a, b) => a.line - b.line)
      .map(({ name, path, item, line }) => {
        const { workspace, folder } = library.owner;
        const own = [workspace, folder]
          .map((home) => joinPath(home, path))
          .find((each) => crates.filesOf(library).has(each) && mayBeReported(crates, each));
        const written = outlines.get(own ?? '')?.units.filter(({ standsAlone }) => standsAlone) ?? [];
        // rustdoc counts the lines of the documentation alone, so its number is low where other lines stand among them.
        const last = item.replace(/<.*>/, '').split('::').at(-1);
        const unit =
          written.find((each) => each.line === line) ??
          written.find((each) => each.line > line && each.title?.split(/::| /).at(-1) === last) ??
          written.find(
            (each) =>
              each.title === titleOf('') &&
              item ===
                crates
                  .filesOf(library)
                  .get(own ?? '')
                  ?.path.join('::'),
          );
        const [file, title] = [own ?? library.root, unit?.title ?? titleOf(item || (own ? '' : path))];
        const count = counts.set(file + title, (counts.get(file + title) ?? 0) + 1).get(file + title);
        return [name, { file, titles: [title], row: String(count) }];
      }),
  );
}
