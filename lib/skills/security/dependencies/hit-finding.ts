import type { Finding } from '../../../base/finding.ts';
import { count, listed, oneLine, sample } from '../../../base/output/words.ts';
import type { Vulnerability } from './advisories.ts';
import type { Hit } from './hits.ts';

export const GATE = 'dependencies';

/** Leaves room for the chain, files and behaviors among the lines that a finding shows. */
const ADVISORIES_SHOWN = 7;

function advisoryLine({ id, aliases, severity, fixed, summary }: Vulnerability): string {
  const cve = aliases.find((alias) => alias.startsWith('CVE-'));
  const facts = [...(severity ? [severity] : []), fixed ? `fixed in ${fixed}` : 'no fix'];
  return `${id}${cve ? ` (${cve})` : ''} ${facts.join(', ')}${summary && `: ${summary}`}`;
}

export function hitFinding(hit: Hit): Finding {
  const { name, version, lockfile, line, advisories, upgrade_to, chain, files, indirect_files, behaviors } = hit;
  const more = advisories.length - ADVISORIES_SHOWN;
  const detail = [
    ...advisories.slice(0, ADVISORIES_SHOWN).map(advisoryLine),
    more > 0 && `and ${more} more; --format json lists them`,
    chain.length > 1 && `brought in by: ${chain.join(' > ')}`,
    ...listed('imported by', files),
    ...listed('imported through other packages by', indirect_files),
    behaviors.length > 0 && `covered by: ${sample(behaviors, 10)}`,
    files.length + indirect_files.length === 0 && 'no import of it was found',
  ];
  const rest = advisories.every(({ fixed }) => fixed) ? '' : ', which leaves those that have no fix';
  return {
    gate: GATE,
    rule: 'vulnerable-dependency',
    file: lockfile,
    line,
    message: oneLine(
      `${name} ${version} has ${count(advisories.length, 'known vulnerability', 'known vulnerabilities')}`,
    ),
    detail: detail.filter((each) => each !== false).map(oneLine),
    fix: oneLine(
      upgrade_to
        ? `Upgrade ${name} to ${upgrade_to}${rest}.`
        : `No fixed version is known. Replace it, or accept the risk with --ignore ${advisories[0]?.id}`,
    ),
  };
}
