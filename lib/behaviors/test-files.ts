import type { Project } from '../project.ts';
import { readSettings } from '../store/settings.ts';
import type { Snapshot } from '../store/snapshot.ts';

const TEST_FILE = /[._-](test|spec|cy)\.\w+$|(^|\/)(test[_-][^/]*|test\.\w+|conftest\.py)$|\.feature$/;
const SUPPORT_FOLDER =
  /(^|\/)(tests?|specs?|e2e|testdata|fixtures|test[-_]?(utils?|helpers?|support)|__\w*(tests?|mocks|fixtures|snapshots)__)\//i;
const SUPPORT_FILE = /(^|[/._-])(test[-_.]?(utils?|helpers?|setup)|setup[-_.]?tests?|fixtures?|mocks?)\.\w+$/i;

/** Tests and what exists only for them, going by convention. */
export function isTestCode(path: string): boolean {
  return TEST_FILE.test(path) || SUPPORT_FOLDER.test(path) || SUPPORT_FILE.test(path);
}

/** The same, with what `tests.support` adds in any of the snapshots: taking a pattern away must not free a file at once. */
export async function testCodeMatcher(
  project: Project,
  snapshots: readonly Snapshot[],
): Promise<(path: string) => boolean> {
  const settings = await Promise.all(snapshots.map((snapshot) => readSettings(project, snapshot)));
  const lists = settings.map((each) => each.tests?.support ?? []).filter((patterns) => patterns.length > 0);
  const matchers = lists.length > 0 ? lists.map((await project.schemas.patterns()).compilePatterns) : [];
  return (path) => isTestCode(path) || matchers.some((matches) => matches(path));
}
