import { digest } from '../base/digest.ts';
import type { Edge, Relation } from '../languages/contract.ts';
import type { Slot } from '../repo/cache.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { UnmappedSource } from './census.ts';
import type { CheckedNode, Extraction, Job } from './extraction.ts';

type Outline = readonly [
  path: number,
  language: string,
  targets: readonly number[],
  declares?: string,
  problem?: string,
];

interface Header {
  /** The snapshot that it was made from. Its files are in the order of their paths, and numbered by their place. */
  readonly paths: string;
  readonly ids: string;
  readonly links: string;
  readonly outlines: readonly Outline[];
  readonly consulted: readonly [string, string][];
  readonly excluded: readonly string[];
  readonly unmapped: UnmappedSource;
}

type PackedEdge = readonly [to: string | number, kind: Relation, line: number, specifier: string, flags: number];
type Row = readonly [exports: readonly string[], edges: PackedEdge[]];
type Details = Pick<CheckedNode, 'exports' | 'imports'>;

/** The header holds what a walk needs, and each row the rest of one file. */
export type GraphSlot = Slot<Header, Row>;

const INFERRED = 1;
const TYPE_ONLY = 2;

class StoredNode implements CheckedNode {
  readonly language: string;
  readonly number: number;
  readonly targets: readonly number[];
  readonly declares: string | undefined;
  readonly problem: string | undefined;
  readonly #position: number;
  readonly #readDetails: (position: number) => Details;
  #details: Details | undefined;

  constructor(outline: Outline, position: number, readDetails: (position: number) => Details) {
    this.language = outline[1];
    this.number = outline[0];
    this.targets = outline[2];
    this.declares = outline[3] || undefined;
    this.problem = outline[4] || undefined;
    this.#position = position;
    this.#readDetails = readDetails;
  }

  get exports(): readonly string[] {
    this.#details ??= this.#readDetails(this.#position);
    return this.#details.exports;
  }

  get imports(): readonly Edge[] {
    this.#details ??= this.#readDetails(this.#position);
    return this.#details.imports;
  }
}

const linksOf = (snapshot: Snapshot): string => JSON.stringify([...snapshot.links].sort());

export function storeExtraction(
  slot: GraphSlot,
  snapshot: Snapshot,
  { paths, nodes, consulted, excluded, unmapped }: Extraction,
): void {
  const numbers = new Map(paths.map((path, number) => [path, number]));
  const pack = ({ to, kind, provenance, line, specifier, typeOnly }: Edge): PackedEdge => {
    const flags = (provenance === 'inferred' ? INFERRED : 0) | (typeOnly ? TYPE_ONLY : 0);
    return [numbers.get(to) ?? to, kind, line, specifier, flags];
  };
  const outlines: Outline[] = [];
  const rows: Row[] = [];
  for (const { number, language, targets, declares = '', problem = '', exports, imports } of nodes.values()) {
    const outline = [number, language, targets] as const;
    outlines.push(declares || problem ? [...outline, declares, problem] : outline);
    rows.push([exports, imports.map(pack)]);
  }
  const header: Header = {
    paths: digest(paths.join('\0')),
    ids: paths.map((path) => snapshot.files.get(path)).join(),
    links: linksOf(snapshot),
    outlines,
    consulted: [...consulted],
    excluded: [...excluded],
    unmapped,
  };
  slot.write(header, rows);
}

/** The stored extraction and the files whose content differs from it, if it was made from the same paths as this snapshot. */
export function readExtraction(
  slot: GraphSlot,
  { snapshot, isBare }: Job,
): { extraction: Extraction; edited: string[] } | undefined {
  const stored = slot.read(isBare ? 'header' : undefined);
  if (!stored) return undefined;
  const { header, row } = stored;
  const { outlines, consulted, excluded, unmapped } = header;
  const paths = [...snapshot.files.keys()].sort();
  if (header.paths !== digest(paths.join('\0')) || header.links !== linksOf(snapshot)) return undefined;
  const ids = header.ids.split(',');
  const edited = paths.filter((path, number) => snapshot.files.get(path) !== ids[number]);

  const unpack = ([to, kind, line, specifier, flags]: PackedEdge): Edge => ({
    to: typeof to === 'number' ? (paths[to] as string) : to,
    kind,
    provenance: flags & INFERRED ? 'inferred' : 'extracted',
    line,
    specifier,
    typeOnly: (flags & TYPE_ONLY) !== 0,
  });
  const readDetails = (position: number): Details => {
    const [exports, edges] = row(position);
    return { exports, imports: edges.map(unpack) };
  };
  const nodes = new Map<string, CheckedNode>();
  outlines.forEach((outline, position) => {
    nodes.set(paths[outline[0]] as string, new StoredNode(outline, position, readDetails));
  });
  return { extraction: { paths, nodes, consulted: new Map(consulted), excluded: new Set(excluded), unmapped }, edited };
}
