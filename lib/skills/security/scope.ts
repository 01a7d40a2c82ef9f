import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

const BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|bmp|tiff?|hdr|exr|ktx2?|dds|mp[34]|ogg|ogv|wav|webm|mov|woff2?|[ot]tf|eot|pdf|zip|gz|tgz|xz|jar|wasm|bin|glb|fbx|mo|pyc|lockb|so|dll|exe)$/i;
const NOT_WRITTEN_HERE =
  /(^|\/)(vendor|vendored|third[-_]party|dist|build|node_modules|\.troth)\/|[.-]min\.\w+$|\.d\.[cm]?ts$|[.-]lock\.\w+$/i;

/** Whether a file may hold text worth reading. */
export function isScannable(path: string): boolean {
  return !BINARY.test(path) && !isWithin(path, `${KNOWLEDGE_BASE}/security`) && !/(^|\/)\.troth\//.test(path);
}

/** Vendored and built files are searched for secrets only: their flaws are not mended here. */
export function isOwnCode(path: string): boolean {
  return !NOT_WRITTEN_HERE.test(path) && !isWithin(path, KNOWLEDGE_BASE);
}

/** What `security.exclude` leaves out. */
export async function exclusionMatcher(project: Project, snapshot: Snapshot): Promise<(path: string) => boolean> {
  const patterns = (await readSettings(project, snapshot)).security?.exclude ?? [];
  return patterns.length > 0 ? (await project.schemas.patterns()).compilePatterns(patterns) : () => false;
}
