import { join } from 'node:path';
import type { RecordFormat, RecordOf } from '../../../schemas/index.ts';
import type { Checked, Fault } from '../../../schemas/knowledge-fields.ts';
import type { MirrorRecord } from '../../../schemas/knowledge-mirror.ts';
import type { NodeRecord } from '../../../schemas/knowledge-node.ts';
import type { Overlay } from '../../../schemas/knowledge-overlay.ts';
import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import type { FileProblem } from '../../base/finding.ts';
import { lines } from '../../base/output/words.ts';
import { bareNameOf, isMarkdown, projectPath } from '../../base/paths.ts';
import { SCHEMA_VERSION } from '../../base/vocabulary/knowledge.ts';
import { readRecord, readRecords } from '../../repo/derive.ts';
import { diskSnapshot, fileSnapshot, isFolder, yamlFile } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type Config, withDefaults } from './config.ts';
import { LAYOUT } from './layout.ts';
import { findFolder, findVault, overlayFile, type Place, VAULT_LABEL } from './place.ts';

export type Origin = 'global' | 'local' | 'code-mirror';
export type Violation = Fault & FileProblem;

interface NodeFiles<T> {
  /** By file, in order of path. */
  readonly records: ReadonlyMap<string, T>;
  /** Files that say they are nodes, and break the format. */
  readonly violations: readonly Violation[];
  /** Files that cannot be read as nodes at all. */
  readonly skipped: readonly FileProblem[];
}

interface Setup {
  readonly place: Place;
  readonly config: Config;
  readonly violations: readonly Violation[];
}

/** The files that the graph is compiled from. They are found on disk, since git may ignore any of them. */
export interface Listing extends Setup {
  readonly snapshots: Readonly<Record<Origin | 'overlay', Snapshot>>;
  /** Changes whenever anything does that the graph depends on. */
  readonly state: string;
}

export interface Sources extends Listing {
  readonly global: NodeFiles<NodeRecord>;
  readonly local: NodeFiles<NodeRecord>;
  readonly 'code-mirror': NodeFiles<MirrorRecord>;
  readonly overlay: Overlay;
}

type CheckedFormat = 'knowledge-node' | 'knowledge-mirror' | 'knowledge-overlay' | 'knowledge-config';
type Inside<F extends CheckedFormat> = NonNullable<RecordOf<F>['record']>;

const EMPTY_OVERLAY: Overlay = {
  akms_schema: SCHEMA_VERSION,
  nodes: {},
  local_edges: [],
  session_nodes: {},
  suppressed_edges: [],
  processed_sources: [],
  coverage_flags: [],
  dedup_events: [],
  blocked_tasks: [],
};

/** The project for a command that only reads knowledge. It uses what `build` has cached, and adds nothing. */
export function readOnly(project: Project): Project {
  const shelf = <T>(name: string) => ({ ...project.cache.shelf<T>(name), set: () => {} });
  const slot = <Header, Row>(name: string) => ({ ...project.cache.slot<Header, Row>(name), write: () => {} });
  return { ...project, cache: { ...project.cache, shelf, slot } };
}

async function readChecked<F extends CheckedFormat>(
  project: Project,
  snapshot: Snapshot,
  format: F,
): Promise<NodeFiles<Inside<F>>> {
  const records = new Map<string, Inside<F>>();
  const violations: Violation[] = [];
  const skipped: FileProblem[] = [];
  for (const [file, parsed] of await readRecords(project, snapshot, format, [...snapshot.files.keys()])) {
    if (parsed.ok) {
      const { record, faults } = parsed.value as Checked<Inside<F>>;
      if (record) records.set(file, record);
      for (const fault of faults) violations.push({ ...fault, file });
    } else if (bareNameOf(file).toLowerCase() !== 'readme')
      skipped.push(...parsed.problems.map((problem) => ({ ...problem, file })));
  }
  return { records, violations, skipped };
}

const projectFile = (root: string, path: string): Snapshot => fileSnapshot(join(root, path), path);

/** Unlike one node among many, the overlay or the configuration cannot be skipped. */
export async function readSingle<F extends CheckedFormat>(project: Project, snapshot: Snapshot, format: F) {
  const { records, violations, skipped } = await readChecked(project, snapshot, format);
  return {
    record: [...records.values()][0],
    violations: [...violations, ...skipped.map((problem) => ({ ...problem, invariant: 'INV-FAIL-04' }))],
  };
}

async function readSetup(project: Project, vault?: string): Promise<Setup> {
  const folder = findFolder(project.root);
  const { record, violations } = await readSingle(
    project,
    projectFile(project.root, yamlFile(project.root, `${folder}/${LAYOUT.config}`)),
    'knowledge-config',
  );
  const config = withDefaults(record);
  return {
    place: { root: project.root, folder, ...findVault(project, vault, config.global_vault) },
    config,
    violations,
  };
}

export const isMarkdownOrFolder = (path: string): boolean => path.endsWith('/') || isMarkdown(path);
/** A folder named `content` holds the payloads that nodes point at. In the mirror it is just a folder of the source. */
export const isNodeOrFolder = (path: string): boolean =>
  isMarkdownOrFolder(path) && path !== 'content/' && !path.endsWith('/content/');

function brokenAuthorship({ records }: NodeFiles<NodeRecord>): Violation[] {
  return [...records].flatMap(([file, { id, source, status }]) => {
    const at = { file, line: 1, invariant: 'INV-NODE-04' };
    if (source === 'generated') return { ...at, message: 'a local node cannot have "source: generated"' };
    if (source !== 'agent' || status !== 'established') return [];
    return { ...at, message: `an agent's node is established only by: troth knowledge promote ${id}` };
  });
}

export async function listSources(project: Project, vault?: string): Promise<Listing> {
  const setup = await readSetup(project, vault);
  const { place, config } = setup;
  const inFolder = (name: string, wanted: (path: string) => boolean): Snapshot =>
    diskSnapshot({ path: join(place.root, place.folder, name), label: `${place.folder}/${name}`, wanted });
  const snapshots = {
    global: diskSnapshot({ path: place.vault, label: VAULT_LABEL, wanted: isNodeOrFolder }),
    local: inFolder(LAYOUT.local, isNodeOrFolder),
    'code-mirror': inFolder(LAYOUT.mirror, isMarkdownOrFolder),
    overlay: projectFile(place.root, overlayFile(place)),
  };
  const files = Object.values(snapshots).flatMap(({ files }) => [
    [...files.keys()].join('\0'),
    [...files.values()].join(),
  ]);
  return {
    ...setup,
    snapshots,
    state: digest([JSON.stringify([place, isFolder(place.vault), config]), ...files].join('\n')),
  };
}

export async function parseSources(project: Project, listing: Listing): Promise<Sources> {
  const { snapshots } = listing;
  const global = await readChecked(project, snapshots.global, 'knowledge-node');
  const local = await readChecked(project, snapshots.local, 'knowledge-node');
  const mirror = await readChecked(project, snapshots['code-mirror'], 'knowledge-mirror');
  const overlay = await readSingle(project, snapshots.overlay, 'knowledge-overlay');
  return {
    ...listing,
    global,
    local,
    'code-mirror': mirror,
    overlay: overlay.record ?? EMPTY_OVERLAY,
    violations: [
      ...[listing, global, local, mirror, overlay].flatMap((part) => part.violations),
      ...brokenAuthorship(local),
    ],
  };
}

export async function readSources(project: Project, vault?: string): Promise<Sources> {
  return parseSources(project, await listSources(project, vault));
}

const MAX_SHOWN = 10;

export function requireSound<T extends Setup>(sources: T): T {
  const { violations } = sources;
  if (violations.length === 0) return sources;
  const shown = violations
    .slice(0, MAX_SHOWN)
    .map(({ file, line, message, invariant }) => `${file}:${line}  ${message} (${invariant})`);
  throw new TrothError(
    lines(shown, violations.length > MAX_SHOWN && `and ${violations.length - MAX_SHOWN} more`),
    'troth knowledge audit',
  );
}

/** A file that the user named, wherever it lies. Gives nothing if it is absent. */
export async function readNamedFile<F extends RecordFormat>(
  project: Project,
  path: string,
  format: F,
): Promise<RecordOf<F> | undefined> {
  const label = projectPath(project.root, path) ?? path;
  return readRecord(readOnly(project), fileSnapshot(path, label), format, label);
}
