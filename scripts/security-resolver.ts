import { TrothError } from '../lib/base/errors.ts';
import { lines } from '../lib/base/output/words.ts';
import { resolveFinding } from '../lib/skills/security/resolve.ts';
import { ID, list, show } from './security/findings.ts';
import { fix } from './security/fix.ts';
import { type Command, DATE_OPTION, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

const KINDS = {
  intentional: 'intentional',
  fixed: 'fixed',
  'false-positive': 'false-positive',
  reopen: 'reopened',
} as const;

const resolve = verb({
  summary: 'Record that a finding is intentional, fixed or false, or open it again',
  example:
    'troth security-resolver resolve SEC-001 --intentional --behavior BEH-003 --reason "Accounts must not be listable"',
  writes: true,
  options: {
    id: ID,
    intentional: { type: 'flag', help: 'the conduct is meant; needs --behavior or --spec' },
    fixed: { type: 'flag', help: 'it was mended; a scan that finds it again reopens it' },
    'false-positive': { type: 'flag', help: 'there is no flaw; it stays closed until its line changes' },
    reopen: { type: 'flag', help: 'take back an earlier resolution' },
    behavior: { type: 'text', value: 'ID', help: 'the accepted behavior whose test pins this conduct' },
    spec: { type: 'text', value: 'ID', help: 'the spec or ADR that says so; weaker than a behavior' },
    reason: { type: 'text', value: 'TEXT', required: true, help: 'why' },
    date: DATE_OPTION,
  },
  async run(project, input) {
    const [flag, second] = (Object.keys(KINDS) as (keyof typeof KINDS)[]).filter((name) => input[name]);
    if (!flag || second) throw new TrothError('give one of --intentional, --fixed, --false-positive and --reopen');
    if (/^[\s.…]*$/.test(input.reason)) throw new TrothError('--reason must say why');
    if (input.intentional !== !!(input.behavior || input.spec))
      throw new TrothError(
        '--intentional goes with --behavior or --spec, and they with it',
        `troth security-resolver show ${input.id}`,
      );
    const { finding, refusal } = await resolveFinding(project, { ...input, kind: KINDS[flag] });
    if (refusal) {
      const text = lines(
        `✗ ${finding.id} was not marked intentional: ${refusal}`,
        `  What could be cited:  troth security-resolver show ${finding.id}`,
      );
      return { data: { ...finding, refused: refusal }, text, exit: 1 };
    }
    const evidence = finding.behavior_ref
      ? `: ${finding.behavior_ref} is accepted, and its test passes and runs ${finding.file}`
      : finding.spec_ref && ` on the word of ${finding.spec_ref}, which no test pins`;
    return { data: finding, text: `✓ ${finding.id} is ${finding.status}${evidence ?? ''}.` };
  },
});

export default {
  summary: 'Work through the security findings',
  verbs: { list, show, resolve, fix },
  fallback: 'list',
} satisfies Command;

runIfStarted(import.meta.url);
