import type { Category, Lens } from '../../../base/vocabulary/security.ts';
import { quoted } from '../../../workers/prompt.ts';
import { placeOf, type Sighting } from '../sighting.ts';
import type { Background } from './background.ts';
import type { Batch } from './material.ts';

export const SEARCHES: Readonly<Record<Category, string>> = {
  auth: 'authentication and authorisation: missing or wrong checks, access to the records of other users, weak sessions, tokens, password storage and reset flows',
  injection:
    'injection: untrusted data that reaches a query, a shell, a template, HTML, a deserialiser or an evaluator',
  secrets:
    'secrets and sensitive data: credentials in code, secrets in logs or responses, weak cryptography or randomness',
  api: 'exposed interfaces: missing validation or limits, mass assignment, excess data in responses, request forgery from either side, open redirects',
  config:
    'configuration: debug modes, loose CORS, cookie flags, unchecked TLS, and CI or container settings that grant too much',
  file: 'file handling: path traversal, unchecked uploads, archive extraction, temporary files and permissions',
};

const CHALLENGES: Readonly<Record<Lens, string>> = {
  exploitability:
    'Refute it only if no attacker can reach this code with data of their choosing, or could gain nothing by it.',
  'compensating-controls':
    'Refute it only if something that you can see here already prevents the harm, and name that thing.',
  'spec-intentional':
    'Refute it only if the project means exactly this conduct. If a behavior, spec or decision above says so, put its id in "cites", and prefer an accepted behavior. That a test runs the file is no excuse: the record must describe what the finding objects to.',
};

const DISCRETION = 'Never repeat the value of a secret. "[redacted]" stands for one that is already known.';

/** The part that all six finders share comes first, where a server can cache it. */
export function batchPacket(background: Background, batch: Batch): string {
  return [
    '## The project',
    background.overview,
    '## What it means to do',
    background.intent(batch.files),
    '## The code',
    batch.text,
  ].join('\n\n');
}

export function finderPrompt(packet: string, category: Category, round: number, found: readonly Sighting[]): string {
  const earlier = found.map((sighting) => `${placeOf(sighting)} ${sighting.title}`).join('\n') || 'Nothing.';
  return [
    'You are reviewing code for its own maintainers, to find security flaws that they should mend.',
    packet,
    `## Your search: ${category}`,
    `Look only at ${SEARCHES[category]}.`,
    `Report a flaw only if the code above shows it, with its file as headed and the number of the line at fault. Say who could do what harm. Report it even if it may be meant: that is judged later. An empty list is a good answer. ${DISCRETION}`,
    ...(round > 1 ? [`This is round ${round}. Report only what earlier rounds missed.`, quoted('Found', earlier)] : []),
  ].join('\n\n');
}

function findingText(finding: Sighting): string {
  return quoted('The finding', `${finding.title}\n${placeOf(finding)}\n${finding.description ?? ''}`);
}

export function challengerPrompt(finding: Sighting, lens: Lens, evidence: string): string {
  return [
    'A reviewer reported a security flaw. Try to disprove it.',
    evidence,
    findingText(finding),
    `## Your angle: ${lens}`,
    `${CHALLENGES[lens]} If what you are shown does not settle it, it is upheld. ${DISCRETION}`,
  ].join('\n\n');
}

export function fixPrompt(finding: Sighting, intent: string, code: string): string {
  return [
    'Propose the smallest change that mends this security flaw and keeps all that the project means to do.',
    '## What the project means to do',
    intent,
    '## The code',
    code,
    findingText(finding),
    `Give edits to that one file. Each "find" is text copied exactly from it, long enough to occur only once, and "replace" is what takes its place. If it cannot be mended there, give no edits and say why. ${DISCRETION}`,
  ].join('\n\n');
}
