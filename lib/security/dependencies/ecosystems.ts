/** As OSV names them. */
const ECOSYSTEMS = ['npm', 'PyPI', 'Go'] as const;

export type Ecosystem = (typeof ECOSYSTEMS)[number];

export interface Release {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  readonly version: string;
}

export function isEcosystem(name: string): name is Ecosystem {
  return ECOSYSTEMS.includes(name as Ecosystem);
}

/** PyPI ignores case, and takes any run of `-`, `_` and `.` for one `-`. */
export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

export function packageKey(ecosystem: Ecosystem, name: string): string {
  return `${ecosystem} ${ecosystem === 'PyPI' ? pythonName(name) : name}`;
}
