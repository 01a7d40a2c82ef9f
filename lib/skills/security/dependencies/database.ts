import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Advisory } from '../../../../schemas/osv.ts';
import { append } from '../../../base/collections.ts';
import { digest } from '../../../base/digest.ts';
import { errorMessage, TrothError } from '../../../base/errors.ts';
import { packageKey } from '../../../base/vocabulary/ecosystems.ts';
import type { LazyIndex } from '../../../repo/cache.ts';
import type { Project } from '../../../repo/project.ts';
import { decode } from '../../../repo/snapshot.ts';
import type { AdvisorySource, Holding } from './advisories.ts';

interface Header {
  readonly holdings: Record<string, Holding>;
  readonly problems: string[];
  /** Of the files that were indexed. */
  readonly stamp: string;
  /** Each has the row of its own place. */
  readonly packages: readonly string[];
}

const MAX_RECORD_BYTES = 32 * 2 ** 20;
const isRecord = (name: string): boolean => /\.(json|ya?ml)$/i.test(name) && !/(^|\/)(\.[^./]|__MACOSX\/)/.test(name);
const isZip = (name: string): boolean => /\.zip$/i.test(name);

/** Hidden folders and links to folders are not entered. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      if (entry.isDirectory()) return filesIn(join(folder, entry.name));
      return isRecord(entry.name) || isZip(entry.name) ? [join(folder, entry.name)] : [];
    });
}

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new TrothError(`the database ${path} does not exist`);
  return stats.isDirectory() ? filesIn(path).sort() : [path];
}

async function* recordsIn(project: Project, file: string): AsyncGenerator<[name: string, bytes: Buffer]> {
  if (!/\.(json|ya?ml)$/i.test(file)) {
    const { readZip } = await project.schemas.zip();
    for await (const [name, bytes] of readZip(file, isRecord, MAX_RECORD_BYTES)) yield [`${file}: ${name}`, bytes];
  } else if (statSync(file).size > MAX_RECORD_BYTES)
    throw new Error(`it is larger than ${MAX_RECORD_BYTES / 2 ** 20} MB`);
  else yield [file, readFileSync(file)];
}

async function buildIndex(project: Project, files: readonly string[], stamp: string): Promise<[Header, Advisory[][]]> {
  project.progress('Indexing the advisories');
  const { readOsvFile } = await project.schemas.osv();
  const header: Header = { holdings: {}, problems: [], stamp, packages: [] };
  const byPackage = new Map<string, Advisory[]>();

  function add(record: ReadonlyMap<string, Advisory>): void {
    const ecosystems = new Map<string, Advisory>();
    for (const [key, advisory] of record) {
      append(byPackage, key, advisory);
      ecosystems.set(key.slice(0, key.indexOf(' ')), advisory);
    }
    for (const [ecosystem, { modified, withdrawn }] of ecosystems) {
      const held = header.holdings[ecosystem] ?? { advisories: 0, modified: '' };
      // Go's own records give the year 1 for a time that is not set.
      const isNewer = Date.parse(modified) > (Date.parse(held.modified) || 0);
      header.holdings[ecosystem] = {
        advisories: held.advisories + (withdrawn ? 0 : 1),
        modified: isNewer ? modified : held.modified,
      };
    }
  }

  for (const file of files) {
    try {
      for await (const [name, bytes] of recordsIn(project, file)) {
        const record = await readOsvFile(name, decode(bytes));
        if (record.ok) add(record.value);
        else header.problems.push(`${name}: ${record.problems[0]?.message}`);
      }
    } catch (error) {
      header.problems.push(`${file}: ${errorMessage(error)}`);
    }
  }
  return [{ ...header, packages: [...byPackage.keys()] }, [...byPackage.values()]];
}

function sourceOf({ header: { holdings, problems, packages }, row }: LazyIndex<Header, Advisory[]>): AdvisorySource {
  const numbers = new Map(packages.map((key, number) => [key, number]));
  return {
    holdings,
    problems,
    about({ ecosystem, name }) {
      const number = numbers.get(packageKey(ecosystem, name));
      return number === undefined ? [] : row(number);
    },
  };
}

/** Opens OSV records in folders, zips or single files. They are indexed again only when one of the files changes. */
export async function openDatabase(project: Project, paths: readonly string[]): Promise<AdvisorySource> {
  const files = paths.flatMap(filesAt);
  const stamps = files.map((file) => {
    const { size, mtimeMs, ctimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {};
    return `${file} ${size} ${mtimeMs} ${ctimeMs}`;
  });
  const stamp = digest(stamps.join('\n'));
  const slot = project.cache.slot<Header, Advisory[]>('advisories');
  const cached = slot.read();
  if (cached?.header.stamp === stamp) return sourceOf(cached);
  const [header, rows] = await buildIndex(project, files, stamp);
  slot.write(header, rows);
  return sourceOf({ header, row: (number) => rows[number] ?? [] });
}
