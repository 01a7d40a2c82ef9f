import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TrialPlan } from '../../../lib/runners/shared/trial.ts';

// Taken now, since a test may put a mock in their place.
const { lstatSync, readdirSync, realpathSync } = fs;

/** By function, the arguments that name what it destroys. Those that act on a link itself do not follow it. */
const DESTROYS = {
  rm: [0],
  rmdir: [0],
  unlink: [0],
  rename: [0, 1],
  writeFile: [0],
  truncate: [0],
  createWriteStream: [0],
  open: [0],
  copyFile: [1],
  cp: [1],
};
const SPARES_LINKS = /^(rm|rmdir|unlink|rename)$/;

function holdsOlder(path: string, since: number): boolean {
  const stats = lstatSync(path);
  return stats.isDirectory()
    ? readdirSync(path).some((name) => holdsOlder(join(path, name), since))
    : stats.isFile() && stats.ctimeMs < since;
}

function isForeign(given: unknown, followsLink: boolean, { own, since }: TrialPlan): boolean {
  try {
    const path = resolve(given instanceof URL ? fileURLToPath(given) : String(given));
    const real = followsLink ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
    return !real.startsWith(own + sep) && holdsOlder(real, since);
  } catch {
    // Nothing is there.
    return false;
  }
}

/** Keeps code that runs under a mutant from destroying the user's files. */
export function fence(planNow: () => TrialPlan): void {
  for (const [name, places] of Object.entries(DESTROYS))
    for (const [owner, key] of [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as const) {
      const original = Reflect.get(owner, key);
      if (typeof original !== 'function') continue;
      const apply = (target: typeof original, self: unknown, args: unknown[]): unknown => {
        const plan = planNow();
        const isHarmless =
          plan.mutant <= 0 ||
          (name === 'open' && !/^w/.test(String(args[1]))) ||
          /^a/.test(Object(args[2]).flag ?? Object(args[1]).flags ?? '');
        const foreign = isHarmless
          ? undefined
          : places.map((at) => args[at]).find((path) => isForeign(path, !SPARES_LINKS.test(name), plan));
        if (foreign)
          throw Object.assign(new Error(`troth does not let a mutant destroy ${foreign}`), { code: 'EPERM' });
        return Reflect.apply(target, self, args);
      };
      Reflect.set(owner, key, new Proxy(original, { apply }));
    }
  syncBuiltinESMExports();
}
