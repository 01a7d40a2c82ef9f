import { resolve } from 'node:path';
import { TrothError } from '../lib/base/errors.ts';
import { count } from '../lib/base/output/words.ts';
import { checkDependencies } from '../lib/skills/security/dependencies/check.ts';
import { openDatabase } from '../lib/skills/security/dependencies/database.ts';
import { askApi, OSV_API } from '../lib/skills/security/dependencies/online.ts';
import { DATE_OPTION, gateResult, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Check the lockfiles against OSV advisories, offline or online',
  example: 'troth dependency-check --db ~/osv/npm/all.zip',
  options: {
    paths: { type: 'paths', positional: true, help: 'the lockfiles, or folders of them (default: all)' },
    db: { type: 'texts', value: 'PATH', help: 'a folder or zip of OSV records' },
    online: { type: 'flag', help: 'send the name and version of each package to the OSV API' },
    api: { type: 'text', value: 'URL', help: `with --online, the API to ask (default: ${OSV_API})` },
    ignore: { type: 'texts', value: 'ID', help: 'an advisory to pass over, by any of its ids' },
    'max-age': { type: 'number', value: 'DAYS', help: 'exit 2 if the database is older than this' },
    date: { ...DATE_OPTION, help: "the date to count the database's age from (default: today)" },
  },
  async run(project, { paths, db, online, api, ignore, date, 'max-age': maxAgeDays }, io) {
    if (online && db.length > 0) throw new TrothError('give --db or --online, not both');
    if (db.includes('')) throw new TrothError('--db must not be empty');
    if (api !== undefined && !online) throw new TrothError('--api needs --online');
    if (!online && db.length === 0)
      throw new TrothError(
        'there is no database to check against',
        "Pass a folder or zip of OSV's records with --db PATH, or ask its API with --online",
      );
    const databases = db.map((path) => resolve(io.cwd, path));
    const { findings, notes, ...details } = await checkDependencies(project, await project.workTree(), {
      paths,
      ignore,
      date,
      maxAgeDays,
      openSource: (releases) => (online ? askApi(project, api ?? OSV_API, releases) : openDatabase(project, databases)),
    });
    const packages = details.lockfiles.reduce((sum, lockfile) => sum + lockfile.packages, 0);
    const passed = `no known vulnerability in ${count(packages, 'package')} of ${count(details.lockfiles.length, 'lockfile')}`;
    return gateResult({ findings, notes }, passed, details);
  },
});

runIfStarted(import.meta.url);
