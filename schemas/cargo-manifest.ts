import * as z from 'zod/mini';
import type { Parsed } from './parsed.ts';
import { readToml } from './toml.ts';

const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const target = z.object({ name: lenient(z.string()), path: lenient(z.string()) });
const targets = lenient(z.array(target));
const dependencies = lenient(z.record(z.string(), lenient(z.object({ package: z.string() }))));

const manifestSchema = z.object({
  package: lenient(target),
  lib: lenient(target),
  bin: targets,
  test: targets,
  bench: targets,
  example: targets,
  dependencies,
  'dev-dependencies': dependencies,
  workspace: lenient(z.object({ dependencies })),
});

/** What the code graph needs of a Cargo.toml. Names are as Rust code spells them. */
interface CargoManifest {
  readonly library: { readonly name: string | undefined; readonly path: string };
  /** The other crate roots that it states. */
  readonly roots: readonly string[];
  readonly renames: readonly (readonly [alias: string, name: string])[];
}

const crateName = (name: string): string => name.replaceAll('-', '_');

export function parse(source: string): Parsed<CargoManifest> {
  const toml = readToml(source);
  if (!toml.ok) return toml;
  const manifest = manifestSchema.parse(toml.value.data);
  const name = manifest.lib?.name ?? manifest.package?.name;
  const others = [manifest.bin, manifest.test, manifest.bench, manifest.example].flat();
  const needed = { ...manifest.workspace?.dependencies, ...manifest['dev-dependencies'], ...manifest.dependencies };
  return {
    ok: true,
    value: {
      library: { name: name && crateName(name), path: manifest.lib?.path ?? 'src/lib.rs' },
      roots: others.flatMap((other) => other?.path ?? []),
      renames: Object.entries(needed).flatMap(([alias, real]) =>
        real ? [[crateName(alias), crateName(real.package)] as const] : [],
      ),
    },
  };
}
