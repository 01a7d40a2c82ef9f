import { setTimeout as sleep } from 'node:timers/promises';
import type { OsvRecord } from '../../../../schemas/osv.ts';
import { append } from '../../../base/collections.ts';
import { errorMessage, TrothError } from '../../../base/errors.ts';
import { count, oneLine } from '../../../base/output/words.ts';
import { packageKey, type Release } from '../../../base/vocabulary/ecosystems.ts';
import type { Project } from '../../../repo/project.ts';
import { secondsToWait } from '../../../workers/retry-after.ts';
import type { AdvisorySource } from './advisories.ts';

export const OSV_API = 'https://api.osv.dev';

/** The most that the API takes in one request. */
const BATCH = 1000;
const MAX_PAGES = 100;
const PARALLEL_REQUESTS = 8;
const ATTEMPTS = 3;
const TIMEOUT_SECONDS = 60;
const MAX_WAIT_SECONDS = 30;

interface BatchResult {
  readonly vulns?: readonly { readonly id: string }[];
  readonly next_page_token?: string;
}

const keyOf = ({ ecosystem, name, version }: Release): string => `${packageKey(ecosystem, name)} ${version}`;

/** Gives the JSON of an answer. A busy or failing server is asked again. */
async function request(url: string, body?: object): Promise<unknown> {
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, {
      ...post,
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    if (response.ok) return response.json();
    const complaint = oneLine(await response.text()).slice(0, 200);
    if (attempt === ATTEMPTS || (response.status !== 429 && response.status < 500))
      throw new Error(`it answered ${response.status} ${complaint}`);
    const seconds = secondsToWait(response.headers.get('retry-after') ?? '') ?? attempt;
    await sleep(Math.min(seconds, MAX_WAIT_SECONDS) * 1000);
  }
}

function resultsOf(answer: unknown, expected: number): BatchResult[] {
  const results = (answer as { results?: BatchResult[] } | null)?.results;
  const isResult = (result: BatchResult | null): boolean => {
    const vulns = result?.vulns ?? [];
    return (
      typeof result === 'object' &&
      result !== null &&
      Array.isArray(vulns) &&
      vulns.every((each) => typeof each?.id === 'string')
    );
  };
  if (Array.isArray(results) && results.length === expected && results.every(isResult)) return results;
  throw new Error('its answer does not hold one result for each package');
}

/** The ids that affect each release. Only the queries that have another page are sent again. */
async function queryIds(base: string, releases: readonly Release[]): Promise<Map<string, string[]>> {
  const ids = new Map<string, string[]>();
  const pending = releases.map((release) => ({ release, token: undefined as string | undefined, page: 1 }));
  while (pending.length > 0) {
    const batch = pending.splice(0, BATCH);
    const queries = batch.map(({ release: { ecosystem, name, version }, token }) => ({
      package: { ecosystem, name },
      version,
      page_token: token,
    }));
    const results = resultsOf(await request(`${base}/v1/querybatch`, { queries }), batch.length);
    for (const [index, { release, page }] of batch.entries()) {
      const { vulns, next_page_token: token } = results[index] as BatchResult;
      for (const { id } of vulns ?? []) append(ids, keyOf(release), id);
      if (token && page === MAX_PAGES)
        throw new Error(`its answer for ${release.name} has more than ${MAX_PAGES} pages`);
      if (token) pending.push({ release, token, page: page + 1 });
    }
  }
  return ids;
}

function describe(error: unknown): string {
  const cause = (error as { cause?: unknown }).cause;
  return oneLine((cause ? errorMessage(cause) : '') || errorMessage(error));
}

/** Sends the name and version of each release to the OSV API, and fetches the records that it names. */
export async function askApi(project: Project, api: string, releases: readonly Release[]): Promise<AdvisorySource> {
  const url = URL.canParse(api) ? new URL(api) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new TrothError(`--api must be a URL such as ${OSV_API}`);
  const base = url.origin + url.pathname.replace(/(\/v1)?\/?$/, '');
  const distinct = [...new Map(releases.map((release) => [keyOf(release), release])).values()];
  project.progress(`Asking ${url.origin} about ${count(distinct.length, 'package')}`);
  const ids = await queryIds(base, distinct).catch((error) => {
    throw new TrothError(
      `could not ask ${url.origin}: ${describe(error)}`,
      'With no network, check against a copy:  troth dependency-check --db all.zip',
    );
  });

  const { readOsv } = await project.schemas.osv();
  const records = new Map<string, OsvRecord>();
  const problems: string[] = [];
  const wanted = new Set([...ids.values()].flat()).values();
  async function fetchRecords(): Promise<void> {
    for (const id of wanted) {
      try {
        const record = readOsv(await request(`${base}/v1/vulns/${encodeURIComponent(id)}`));
        if (!record.ok) throw new Error(record.problems[0]?.message);
        records.set(id, record.value);
      } catch (error) {
        problems.push(`${oneLine(id)}: ${describe(error)}`);
        // Enough has failed to show that the rest would too. Their hits stand without details.
        if (problems.length >= PARALLEL_REQUESTS) return;
      }
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, fetchRecords));

  const bare = {
    modified: '',
    withdrawn: false,
    aliases: [],
    summary: '(its record could not be read)',
    ranges: [],
    versions: [],
  };
  return {
    problems: problems.sort(),
    about: (release) =>
      (ids.get(keyOf(release)) ?? []).map(
        (id) => records.get(id)?.get(packageKey(release.ecosystem, release.name)) ?? { ...bare, id: oneLine(id) },
      ),
  };
}
