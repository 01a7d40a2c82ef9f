import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { TrothError } from '../../../base/errors.ts';
import { projectPath } from '../../../base/paths.ts';
import type { Batch } from '../../runner.ts';
import { outputOf } from '../reports.ts';

/** A JVM in which the build ran tests, as `scripts/probes/shared/Switch.java` described it. */
export interface Jvm {
  readonly home: string;
  readonly cwd: string;
  readonly flags: readonly string[];
  /** Its class path: what the build made, and the rest. */
  readonly own: readonly string[];
  readonly libraries: readonly string[];
  /** The file that describes it. Its system properties and the classes of its series lie beside that. */
  readonly file: string;
}

/** What tests may rest on. The others serve the build tool, a debugger or coverage. */
const OF_THE_TESTS =
  /^(-D(?!java\.security\.manager|org\.gradle)|-X(mx|ss)|--add-(opens|exports)=java\.|--enable-preview|-javaagent:(?!.*jacoco))/;
const SECONDS_TO_COMPILE = 120;

export function jvmsIn({ root }: Batch, folder: string): Jvm[] {
  return readdirSync(folder)
    .filter((name) => /^jvm-.*\.json$/.test(name))
    .map((name) => {
      const file = join(folder, name);
      const { home, cwd, path, flags }: Pick<Jvm, 'home' | 'cwd' | 'flags'> & { path: string } = JSON.parse(
        readFileSync(file, 'utf8'),
      );
      const entries = [...new Set(path.split(delimiter).flatMap((each) => (each ? resolve(cwd, each) : [])))];
      const own = entries.filter((each) => projectPath(root, each) !== undefined && !/surefirebooter/.test(each));
      const libraries = entries.filter((each) => projectPath(root, each) === undefined);
      return { home, cwd, own, libraries, file, flags: flags.filter((flag) => OF_THE_TESTS.test(flag)) };
    });
}

export const hasClass = ({ own }: Jvm, name: string): boolean =>
  own.some((entry) => existsSync(join(entry, `${name.replaceAll('.', '/')}.class`)));

/** Compiles, once for each JVM, the classes that run a series under its version of JUnit. Gives their folder. */
export async function seriesClasses(batch: Batch, { home, cwd, own, libraries, file }: Jvm): Promise<string> {
  const folder = `${file}.classes`;
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  const junit = libraries.some((each) => /junit-platform-launcher/.test(each)) ? 'JunitPlatform.java' : 'Junit4.java';
  const result = await batch.runBuilt({
    // The home of Java 8 is a folder in its kit.
    command: [join(home, 'bin/javac'), join(home, '../bin/javac')].find(existsSync) ?? 'javac',
    args: [
      ...['-J-XX:TieredStopAtLevel=1', '-proc:none', '-nowarn', '-d', folder],
      ...['-cp', [...libraries, ...own].join(delimiter)],
      ...['Switch.java', 'Series.java', junit].map(batch.probe),
    ],
    cwd,
    env: {},
    timeoutSeconds: SECONDS_TO_COMPILE,
  });
  if (result.exitCode !== 0)
    throw new TrothError('troth cannot try mutants under this version of JUnit', outputOf(result).slice(0, 400));
  return folder;
}
