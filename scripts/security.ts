import { TrothError } from '../lib/base/errors.ts';
import { lines } from '../lib/base/output/words.ts';
import { CATEGORIES, SEVERITIES } from '../lib/base/vocabulary/security.ts';
import { securityPacket } from '../lib/skills/security/judgment/packet.ts';
import { SECURITY_FOLDER } from '../lib/skills/security/ledger.ts';
import { mergeVersions, settleConflicts } from '../lib/skills/security/merge-files.ts';
import { raiseFinding } from '../lib/skills/security/resolve.ts';
import { importSarif } from '../lib/skills/security/sarif/import.ts';
import { incrementalScan, scanProject } from '../lib/skills/security/scan.ts';
import { placeOf } from '../lib/skills/security/sighting.ts';
import { NO_WORKER } from '../lib/workers/pool.ts';
import { FAIL_OPTION, scanResult } from './security/output.ts';
import { type Command, DATE_OPTION, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';
import { openPool, WORKER_OPTIONS } from './support/workers.ts';

const PATHS = { type: 'paths', positional: true, value: 'PATH', help: 'only these files and folders' } as const;
const SCAN_OPTIONS = { ...FAIL_OPTION, date: DATE_OPTION, ...WORKER_OPTIONS } as const;

export default {
  summary: 'Find security flaws, and keep them in one ledger',
  verbs: {
    scan: verb({
      summary: 'Run the offline finders and, with a worker, six finders and three challengers',
      example: 'troth security scan src --agent claude',
      writes: true,
      formats: ['sarif'],
      options: { paths: PATHS, ...SCAN_OPTIONS },
      async run(project, input, io) {
        const pool = await openPool(project, input, io);
        const scan = await scanProject(project, {
          paths: input.paths,
          date: input.date,
          dryRun: input['dry-run'],
          pool,
        });
        return scanResult(project, scan, input, pool);
      },
    }),
    audit: verb({
      summary: "Scan, and repeat each of the worker's searches until it finds nothing new",
      example: 'troth security audit --agent claude --max-calls 600',
      writes: true,
      formats: ['sarif'],
      options: {
        paths: PATHS,
        'max-rounds': { type: 'number', value: 'N', help: 'the most rounds of one search (default: 5)' },
        ...SCAN_OPTIONS,
      },
      async run(project, input, io) {
        const { paths, date, 'max-rounds': maxRounds = 5 } = input;
        if (maxRounds < 2)
          throw new TrothError('--max-rounds must be at least 2: a search is dry after two empty rounds');
        const pool = await openPool(project, input, io);
        if (!pool)
          throw new TrothError(`an audit needs a worker, and ${NO_WORKER}`, 'Without one:  troth security scan');
        const scan = await scanProject(project, { paths, date, dryRun: input['dry-run'], pool, maxRounds });
        return scanResult(project, scan, input, pool);
      },
    }),
    update: verb({
      summary: 'Scan the blast radius of what changed since the last scan',
      example: 'troth security update',
      writes: true,
      formats: ['sarif'],
      options: SCAN_OPTIONS,
      async run(project, input, io) {
        const pool = await openPool(project, input, io);
        const scan = await incrementalScan(project, { date: input.date, dryRun: input['dry-run'], pool });
        return scanResult(project, scan, input, pool);
      },
    }),
    import: verb({
      summary: "Take another scanner's SARIF results into the ledger",
      example: 'troth security import semgrep.sarif',
      writes: true,
      formats: ['sarif'],
      options: {
        file: { type: 'file', positional: true, required: true, help: 'a SARIF 2.1.0 file' },
        partial: { type: 'flag', help: 'the scanner saw only part of the project, so close nothing' },
        'dry-run': { type: 'flag', help: 'show the result and write nothing' },
        ...FAIL_OPTION,
        date: DATE_OPTION,
      },
      run: async (project, input) =>
        scanResult(project, await importSarif(project, { ...input, dryRun: input['dry-run'] }), input),
    }),
    context: verb({
      summary: 'Print what the finders would be given, for a person or an agent to judge',
      example: 'troth security context src/login.js',
      options: { paths: { ...PATHS, required: true, help: 'the files and folders to judge' } },
      async run(project, { paths }) {
        const { files, packet } = await securityPacket(project, paths);
        if (files.length === 0) throw new TrothError(`no source code to judge in: ${paths.join(', ')}`);
        return { data: { files, packet }, text: packet };
      },
    }),
    merge: verb({
      summary: "Settle a merge conflict in the ledger, keeping both sides' findings and answers",
      example: 'troth security merge',
      writes: true,
      options: {
        base: { type: 'file', value: 'FILE', help: "as git's merge driver: the common version" },
        ours: { type: 'file', value: 'FILE', help: 'our version, which gets the result' },
        theirs: { type: 'file', value: 'FILE', help: 'their version' },
      },
      async run(project, { base, ours, theirs }) {
        const isDriver = base && ours && theirs;
        if (!isDriver && (base || ours || theirs)) throw new TrothError('--base, --ours and --theirs go together');
        const { renamed, written } = isDriver
          ? { ...(await mergeVersions(project, base, ours, theirs)), written: [] }
          : await settleConflicts(project);
        const text = lines(
          renamed.map(({ from, to }) => `The other side's ${from} is ${to} here.`),
          !isDriver && (written.length > 0 ? `Settled. Run: git add ${SECURITY_FOLDER}` : 'No conflict is marked.'),
        );
        return { data: { renamed, written }, text };
      },
    }),
    raise: verb({
      summary: 'Record a flaw that a person or an agent found',
      example:
        'troth security raise --file src/login.js --line 5 --category auth --severity high --title "Links never expire"',
      writes: true,
      options: {
        title: { type: 'text', value: 'TEXT', required: true, help: 'the flaw, in one line' },
        file: { type: 'path', value: 'FILE', required: true, help: 'the file at fault' },
        line: { type: 'number', value: 'N', help: 'the line at fault' },
        severity: { type: 'text', choices: SEVERITIES, required: true, help: 'how grave it is' },
        category: { type: 'text', choices: CATEGORIES, help: 'its kind' },
        description: { type: 'text', value: 'TEXT', help: 'who could do what harm' },
        date: DATE_OPTION,
      },
      async run(project, { date, ...raised }) {
        const finding = await raiseFinding(project, raised, date);
        return { data: finding, text: `${finding.id} is open at ${placeOf(finding)}.` };
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
