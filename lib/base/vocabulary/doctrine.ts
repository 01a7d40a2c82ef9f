/** The kinds that have files of their own, in the order that a prompt shows them. */
export const ARTIFACT_KINDS = [
  'agent_profile',
  'directive',
  'paradigm',
  'procedure',
  'tactic',
  'styleguide',
  'toolguide',
] as const;

interface Written {
  readonly file: string;
  readonly line: number;
}

export interface DoctrineNode extends Written {
  readonly urn: string;
  readonly kind: string;
  readonly label?: string | undefined;
}

export interface DoctrineEdge extends Written {
  readonly source: string;
  readonly target: string;
  readonly relation: string;
  readonly when?: string | undefined;
  readonly reason?: string | undefined;
}

/** Nodes and edges as written, repeats and mistakes included. */
export interface Wiring {
  readonly nodes: readonly DoctrineNode[];
  readonly edges: readonly DoctrineEdge[];
}
