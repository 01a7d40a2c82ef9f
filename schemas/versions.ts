import { compare as comparePep440, valid as validPep440 } from '@renovatebot/pep440';
import parseSemver from 'semver/functions/parse.js';
import { memoize } from '../lib/base/collections.ts';
import type { Ecosystem } from '../lib/base/vocabulary/ecosystems.ts';

export interface VersionOrder {
  isValid(version: string): boolean;
  /** Of two valid versions. */
  compare(a: string, b: string): number;
}

export function versionOrders(): Readonly<Record<Ecosystem, VersionOrder>> {
  // Advisories sometimes write 4.0.0 as 4.0. Go's pseudo-versions are pre-releases, and `+incompatible` is build metadata.
  const read = memoize((version: string) =>
    parseSemver(
      version.replace(/^v?(\d+)(?:\.(\d+))?(?=$|-)/, (_, major, minor = '0') => `${major}.${minor}.0`),
      { loose: true },
    ),
  );
  const semver: VersionOrder = {
    isValid: (version) => read(version) !== null,
    compare: (a, b) => read(a)?.compare(read(b) ?? b) ?? 0,
  };
  return {
    npm: semver,
    Go: semver,
    PyPI: { isValid: memoize((version: string) => validPep440(version) !== null), compare: comparePep440 },
  };
}
