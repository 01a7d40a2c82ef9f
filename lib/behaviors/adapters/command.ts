import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join, parse, relative, resolve } from 'node:path';
import type { JunitCase } from '../../../schemas/junit.ts';
import { shellWord } from '../../output/words.ts';
import type { Adapter, Batch, Report, ReportedTest } from './adapter.ts';
import { configFiles, findBin, isScript, NODE, withExtensions } from './javascript/runners.ts';
import { readJunit } from './junit.ts';
import { byNearest } from './package-folder.ts';
import { noReport, notInstalled } from './reports.ts';

/** When each XML file at or under a path was written. */
function reportsAt(path: string): Map<string, number> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return new Map(stats ? [[path, stats.mtimeMs]] : []);
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.xml'));
  return new Map(names.sort().map((name) => [join(path, name), statSync(join(path, name)).mtimeMs]));
}

/** The test file that a case names: by path, or by a class such as `com.shop.CartTest$Empty` or `tests.test_cart.Empty`. */
function fileOf({ file, classname, suites }: JunitCase, { cwd, files }: Batch): string | undefined {
  const paths = [file, classname, ...suites].flatMap((name) => (name ? [resolve(cwd, name)] : []));
  const segments = `/${classname.replace(/[.$\\]|::/g, '/')}/`;
  const namesClass = (candidate: string): boolean => {
    const { dir, name } = parse(candidate);
    const end = segments.indexOf(`/${name}/`);
    return end !== -1 && dir.endsWith(segments.slice(0, end));
  };
  return files.find((candidate) => paths.includes(candidate)) ?? files.find(namesClass);
}

function reported({ name, classname, suites, outcome, message }: JunitCase, file: string): ReportedTest {
  const [, title = name, row] = /^(\w+)(?:\([^)]*\))?(?:\[(.*)\])?$/s.exec(name) ?? [];
  const owner = classname.split(/[.$]/).at(-1) as string;
  const isClass = /^\w+$/.test(title) && /^[\w.$]+$/.test(classname);
  const aliases = [
    name,
    title,
    `${classname} ${title}`,
    `${owner} ${title}`,
    `${owner}.${title}`,
    `${suites.at(-1)} ${title}`,
  ];
  // mocha's JUnit reporter, which cypress uses, has the title as the class and the full title as the name.
  if (classname && name.endsWith(` ${classname}`)) aliases.push(classname);
  return { file, titles: isClass ? [owner, title] : [name], row, aliases: [...new Set(aliases)], outcome, message };
}

/** Runs a program that writes JUnit XML. Only reports written during the run count: an old one proves nothing. */
async function runForJunit(batch: Batch, program: string, args: readonly string[], place: string): Promise<Report> {
  const before = reportsAt(place);
  const result = await batch.run(program, args);
  const fresh = [...reportsAt(place)].filter(([path, time]) => before.get(path) !== time).map(([path]) => path);
  const cases = result.outcome === 'exited' && (await readJunit(batch, fresh));
  if (!cases) return noReport('the test command', result);
  if ('failure' in cases) return cases;
  const owners = cases.map((each) => fileOf(each, batch));
  // In a report that names no file at all, titles alone tell the tests apart.
  const isAnonymous = owners.every((owner) => owner === undefined) && cases.every((each) => !each.file);
  return cases.flatMap((each, index) =>
    batch.files.filter((file) => isAnonymous || file === owners[index]).map((file) => reported(each, file)),
  );
}

function reportFolder({ scratch }: Batch): string {
  mkdirSync(join(scratch, 'reports'));
  return join(scratch, 'reports');
}

/** The adapter for a runner that `runners.<name>.command` starts. */
export const commandAdapter = (name: string): Adapter => ({
  name,
  isTestFile: (path) => /(^|\/)test_[^/]*$|([._-](test|spec)|Tests?|IT|Spec)\.\w+$/.test(path),
  packages: [],
  configFiles: /^$/,
  unobserved: 'runs through a command',
  packageOf: () => '',
  async run(batch) {
    const { command, report } = batch.settings;
    if (!command)
      return {
        failure: `the adapter "${name}" has no command`,
        fix: `Set runners.${name}.command in knowledge-base/settings.json.`,
      };
    const folder = reportFolder(batch);
    const values: Readonly<Record<string, readonly string[]>> = {
      files: batch.files.map((file) => relative(batch.cwd, file)),
      names: [batch.files.map((file) => parse(file).name).join(',')],
      report: [join(folder, 'report.xml')],
      reports: [folder],
    };
    const line = command.replace(/(?<!\$)\{(\w+)\}/g, (whole, key) => values[key]?.map(shellWord).join(' ') ?? whole);
    return runForJunit(batch, 'sh', ['-c', line], report ? resolve(batch.cwd, report) : folder);
  },
});

export const cypress: Adapter = {
  name: 'cypress',
  isTestFile: (path) => isScript(path) && /\.cy\.\w+$/.test(path),
  packages: ['cypress'],
  sign: /^cypress\.config\./m,
  configFiles: configFiles(/cypress\.(config\.\w+|env\.json)/),
  unobserved: 'drives a browser',
  packageOf: byNearest(withExtensions('cypress.config'), ['package.json']),
  async run(batch) {
    const bin = findBin(batch.cwd, 'cypress');
    if (!bin) return notInstalled('cypress');
    const folder = reportFolder(batch);
    const reporter = ['--reporter', 'junit', '--reporter-options', `mochaFile=${join(folder, '[hash].xml')}`];
    const args = [bin, 'run', '--spec', batch.files.join(','), ...reporter, ...(batch.settings.args ?? [])];
    return runForJunit(batch, NODE, args, folder);
  },
};
