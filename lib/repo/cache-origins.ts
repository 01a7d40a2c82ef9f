import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Repository } from './git/git.ts';

/** How CI services name what a job builds. A pull request comes first, since a fork can call its branch `main`. */
const PULL_REQUEST =
  'CI_MERGE_REQUEST_IID CHANGE_ID CIRCLE_PULL_REQUEST SYSTEM_PULLREQUEST_PULLREQUESTID BITBUCKET_PR_ID BUILDKITE_PULL_REQUEST';
const REF =
  'GITHUB_REF BUILD_SOURCEBRANCH CI_COMMIT_BRANCH BRANCH_NAME CIRCLE_BRANCH BITBUCKET_BRANCH BUILDKITE_BRANCH';
/** The branch that a job may take results from: the one that it is to be merged into. */
const TARGET =
  'GITHUB_BASE_REF CI_MERGE_REQUEST_TARGET_BRANCH_NAME CHANGE_TARGET SYSTEM_PULLREQUEST_TARGETBRANCH BITBUCKET_PR_DESTINATION_BRANCH BUILDKITE_PULL_REQUEST_BASE_BRANCH CI_DEFAULT_BRANCH';

/**
 * Whose entries of the cache are believed, beginning with the origin that new ones get. In CI that is the job's own
 * branch and its target, so a cache that another branch saved vouches for nothing.
 */
export function cacheOrigins(env: Environment, repository: Repository | undefined): string[] {
  const first = (names: string): string | undefined =>
    names
      .split(' ')
      .map((name) => env[name])
      .find((value) => value && value !== 'false');
  if (!repository || !first('CI TF_BUILD JENKINS_URL')) return [''];
  const branch = (name: string): string => ` branch ${name.replace(/^(ref: )?refs\/heads\//, '').trim()}`;
  const [request, target] = [first(PULL_REQUEST), first(TARGET)];
  const own = request
    ? ` request ${request}`
    : branch(first(REF) ?? readFileSync(join(repository.gitDir, 'HEAD'), 'utf8'));
  return target ? [own, branch(target)] : [own];
}
