/** As OSV names them. */
const ECOSYSTEMS = ['npm', 'PyPI', 'Go'] as const;

export type Ecosystem = (typeof ECOSYSTEMS)[number];

export interface Release {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  readonly version: string;
}

/** Whatever case or spacing a record gives it. Nothing for one that troth does not check. */
export function ecosystemNamed(typed: string): Ecosystem | undefined {
  const name = typed.normalize('NFKC').replace(/\W/g, '').toLowerCase();
  return ECOSYSTEMS.find((ecosystem) => ecosystem.toLowerCase() === name);
}

/** PyPI ignores case, and takes any run of `-`, `_` and `.` for one `-`. */
export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

export function packageKey(ecosystem: Ecosystem, name: string): string {
  return `${ecosystem} ${ecosystem === 'PyPI' ? pythonName(name) : name}`;
}
