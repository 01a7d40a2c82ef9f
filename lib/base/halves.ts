/** What of a file is the product's, and what its tests' or their harness's. Each text differs just when that part does. */
export type Halves = Readonly<Record<'product' | 'tests', string>>;

/** How a file that has both comes apart: a source file with inline tests, or a manifest. */
export interface Divider {
  halvesOf(text: string): Halves;
  /** One version's product half with another's half for tests. */
  join(product: string, tests: string): string;
}
