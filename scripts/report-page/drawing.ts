import cytoscape from 'cytoscape';
import { type Group, groupFiles } from './groups.ts';
import { data, pathOf } from './model.ts';
import { graphAddress } from './parts.ts';

export interface Scene {
  readonly files: readonly number[];
  /** Drawn in the middle, each by itself. */
  readonly focus: readonly number[];
  /** The ring for a file, from 1 outward. Without it the most imported files are innermost. */
  readonly ringOf?: (file: number) => number;
}

interface Arrow {
  readonly source: string;
  readonly target: string;
  /** How many imports it stands for. */
  readonly weight: number;
}

const MAX_DRAWN = 120;
const MAX_ARROWS = 400;
/** Folders are opened while the drawing stays near so many nodes. */
const NODES = { threeRings: 36, twoRings: 18, columns: 12 };
const THREE_RINGS_WIDTH = 1000;
const LABEL = { size: 13, smallest: 11 };
/** A narrower drawing has no room for rings, and lists its nodes in two columns. */
const COLUMNS = { below: 640, rowHeight: 68 };

const lastParts = (path: string, parts: number): string => path.split('/').slice(-parts).join('/');

function labelOf({ folder, files }: Group): string {
  if (files.length > 1) return `${lastParts(folder, 2) || '.'}/ (${files.length})`;
  const path = pathOf(files[0] as number);
  return lastParts(path, /(^|\/)(index|__init__|mod|main)\.[^/]*$/.test(path) ? 2 : 1);
}

function arrowsBetween(groups: readonly Group[], ringOf: Scene['ringOf']): Arrow[] {
  const groupOf = new Map(groups.flatMap((group, index) => group.files.map((file) => [file, index] as const)));
  const arrows = new Map<string, Arrow>();
  for (const [file, from] of groupOf) {
    // In a blast radius, only the imports that carry it outward are of interest.
    const targets = (data.imports[file] ?? []).filter(
      (target) => !ringOf || ringOf(target) <= Math.max(0, ringOf(file) - 1),
    );
    for (const to of targets.map((target) => groupOf.get(target))) {
      if (to === undefined || to === from) continue;
      const arrow = arrows.get(`${from} ${to}`) ?? { source: String(from), target: String(to), weight: 0 };
      arrows.set(`${from} ${to}`, { ...arrow, weight: arrow.weight + 1 });
    }
  }
  return [...arrows.values()].sort((a, b) => b.weight - a.weight).slice(0, MAX_ARROWS);
}

function styleSheet(): cytoscape.StylesheetJson {
  const theme = getComputedStyle(document.documentElement);
  const colour = (name: string): string => theme.getPropertyValue(`--${name}`);
  return [
    {
      selector: 'node',
      style: {
        label: 'data(label)',
        width: 'data(size)',
        height: 'data(size)',
        'background-color': colour('accent'),
        color: colour('text'),
        'font-size': LABEL.size,
        'text-valign': 'bottom',
        'text-margin-y': 4,
        'text-outline-color': colour('panel'),
        'text-outline-width': 2,
      },
    },
    { selector: 'node.listed', style: { 'text-wrap': 'ellipsis', 'text-max-width': '150px' } },
    { selector: 'node.folder', style: { shape: 'round-rectangle', 'background-color': colour('folder') } },
    { selector: 'node.focus', style: { 'background-color': colour('focus'), 'font-weight': 'bold' } },
    {
      selector: 'edge',
      style: {
        width: 1,
        'curve-style': 'straight',
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.8,
        'line-color': colour('line'),
        'target-arrow-color': colour('line'),
      },
    },
    {
      selector: 'edge.near, edge.direct',
      style: { width: 2, 'line-color': colour('focus'), 'target-arrow-color': colour('focus'), 'z-index': 1 },
    },
  ];
}

let current: cytoscape.Core | undefined;

/** Draws some files and the imports among them, grouped by folder. */
export function draw(container: HTMLElement, { files, focus, ringOf }: Scene): void {
  const rest = files.filter((file) => !focus.includes(file));
  const isNarrow = container.clientWidth < COLUMNS.below;
  const inRingsAtMost = container.clientWidth < THREE_RINGS_WIDTH ? NODES.twoRings : NODES.threeRings;
  const grouped = groupFiles(rest, isNarrow ? NODES.columns : inRingsAtMost);
  const groups = [...focus.map((file) => ({ folder: '', files: [file] })), ...grouped].slice(0, MAX_DRAWN);
  const arrows = arrowsBetween(groups, ringOf);
  const imported = (index: number): number => arrows.filter((arrow) => arrow.target === String(index)).length;
  const closeness = (group: Group, index: number): number =>
    ringOf ? -Math.min(...group.files.map(ringOf)) : imported(index);
  const order = groups
    .map((group, index) => ({
      index,
      closeness: index < focus.length ? Number.MAX_SAFE_INTEGER : closeness(group, index),
    }))
    .sort((a, b) => b.closeness - a.closeness);
  // Ring n holds about 6n nodes, which keeps their labels apart.
  const rings = new Map(order.map(({ index }, place) => [index, Math.ceil((Math.sqrt(9 + 12 * place) - 3) / 6)]));
  const nodes = groups.map((group, index) => {
    const isFolder = group.files.length > 1;
    const address = isFolder
      ? graphAddress('folder', group.folder)
      : graphAddress('file', pathOf(group.files[0] as number));
    const isFocus = index < focus.length;
    const kind = isFolder ? 'folder' : '';
    const size = isFocus ? 28 : 14 + 5 * Math.log2(group.files.length);
    return {
      data: { id: String(index), label: labelOf(group), size, address, ring: rings.get(index) },
      classes: `${isFocus ? 'focus' : kind} ${isNarrow ? 'listed' : ''}`,
    };
  });
  current?.destroy();
  const places = new Map(order.map(({ index }, place) => [String(index), place]));
  const inColumns = {
    name: 'preset',
    fit: false,
    positions: Object.fromEntries(
      [...places].map(([id, place]) => [
        id,
        { x: container.clientWidth * (place % 2 ? 0.75 : 0.25), y: 30 + (place * COLUMNS.rowHeight) / 2 },
      ]),
    ),
  };
  if (isNarrow) container.style.height = `${50 + (nodes.length * COLUMNS.rowHeight) / 2}px`;
  const inRings = {
    name: 'concentric',
    concentric: (node: cytoscape.NodeSingular) => -node.data('ring'),
    levelWidth: () => 1,
    minNodeSpacing: 55,
    startAngle: 0.3,
    padding: 30,
    transform: (_: unknown, { x, y }: cytoscape.Position) => ({ x: x * 1.45, y }),
  };
  current = cytoscape({
    container,
    elements: [
      ...nodes,
      ...arrows.map((arrow) => ({ data: arrow, classes: Number(arrow.target) < focus.length ? 'direct' : '' })),
    ],
    style: styleSheet(),
    layout: isNarrow ? inColumns : inRings,
    minZoom: LABEL.smallest / LABEL.size,
    maxZoom: 1.6,
    // On a phone, a swipe must scroll the page.
    userPanningEnabled: !isNarrow,
    userZoomingEnabled: !isNarrow,
    autoungrabify: isNarrow,
    boxSelectionEnabled: false,
  });
  current.on('tap', 'node', ({ target }) => location.assign(target.data('address')));
  current.on('mouseover mouseout', 'node', ({ target, type }) =>
    target.connectedEdges().toggleClass('near', type === 'mouseover'),
  );
  container.dataset.labelSize = String(Math.round(current.zoom() * LABEL.size));
  container.dataset.nodes = String(nodes.length);
}
