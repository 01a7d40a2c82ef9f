import { once } from '../../base/collections.ts';
import { nameOf } from '../../base/paths.ts';
import { walk } from '../../base/walk.ts';
import { runTimeImports } from '../../graph/run-time-imports.ts';
import { isTestCode } from '../../languages/test-files.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Ruling } from '../launchers.ts';
import { claimsIn } from './claims.ts';
import { ownPaths } from './modules.ts';
import { isForTests, productSettings, settingsOf } from './settings.ts';
import { isManage, sitesIn } from './sites.ts';
import { maySwitch, withSwitchesOf } from './switches.ts';

/** Settings that developers also serve the site with. */
const EVERYDAY = /^(settings|__init__|base|common|local|dev\w*|prod\w*)\.py$/;

async function loadedFrom(project: Project, snapshot: Snapshot, roots: readonly string[]): Promise<Set<string>> {
  return new Set(walk(roots, (await runTimeImports(project, snapshot, roots)).loadedBy).keys());
}

async function byItsSwitches(project: Project, { base, head }: Change, path: string): Promise<Ruling> {
  const [old, now] = [readText(base, path), readText(head, path)];
  if (now === undefined || !maySwitch(`${old}\n${now}`)) return 'product';
  const parse = await project.parser('python');
  const [before, after] = [parse(old ?? '', '.py'), parse(now, '.py')];
  if (old === undefined || !('root' in before && 'root' in after)) return 'product';
  const texts = { base: withSwitchesOf(before, after), head: withSwitchesOf(after, before) };
  return texts.head === now && texts.base === old ? 'product' : texts;
}

/** Tells the settings, scripts and runners that serve only tests from those of the product. */
export async function rulingsOn(project: Project, change: Change): Promise<Map<string, Ruling>> {
  const { base, head, paths } = change;
  const [before, after] = [sitesIn(project, base), sitesIn(project, head)];
  const sites = [...before, ...after];
  const used = [
    ...before.map(settingsOf(project, base)),
    // A command that starts to name a file of the product does not make it its own.
    ...after.map(settingsOf(project, head)).map(({ settings, runners }) => ({
      settings: settings.filter((path) => !base.files.has(path) || isForTests(path)),
      runners,
    })),
  ];
  const [settings, runners] = [used.flatMap((each) => each.settings), used.flatMap((each) => each.runners)];
  const ofProduct = [base, head].flatMap((side) => productSettings(project, side));
  const isProducts = (path: string): boolean =>
    !isForTests(path) && (ofProduct.includes(path) || ofProduct.length === 0 || EVERYDAY.test(nameOf(path)));
  const claims = [base, head].map((side) => claimsIn(project, side));
  const isRelaunched = JSON.stringify(before) !== JSON.stringify(after);
  const [served, configured] = [
    once(() => {
      const isRoot = (path: string): boolean => /(^|\/)(apps|models|urls)\.py$/.test(path) && !isTestCode(path);
      return loadedFrom(project, head, ownPaths(undefined, head).filter(isRoot));
    }),
    once(() =>
      loadedFrom(
        project,
        head,
        settings.filter((path) => head.files.has(path)),
      ),
    ),
  ];

  async function ruleOn(path: string): Promise<Ruling | undefined> {
    if (sites.some(({ script }) => script === path))
      return isManage(path) ? byItsSwitches(project, change, path) : 'harness';
    if (sites.some(({ namedIn }) => namedIn.includes(path))) return isRelaunched ? 'harness' : undefined;
    if (settings.includes(path) || ofProduct.includes(path))
      return isProducts(path) ? byItsSwitches(project, change, path) : 'harness';
    if (runners.includes(path)) return (await served()).has(path) ? 'product' : 'harness';
    if (!path.endsWith('.py') || isTestCode(path)) return undefined;
    if (claims.some((claimOn) => /main|aside/.test(claimOn(path) ?? ''))) return 'tests';
    // pytest's config names the settings, which would make all that they import a part of its harness.
    return sites.some(({ isPytests }) => isPytests) && (await configured()).has(path) ? 'product' : undefined;
  }

  const rulings = new Map<string, Ruling>();
  for (const path of paths) {
    const ruling = await ruleOn(path);
    if (ruling) rulings.set(path, ruling);
  }
  return rulings;
}
