import * as z from 'zod/mini';
import type { Parsed } from './parsed.ts';
import { readToml } from './toml.ts';

const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);
const [text, flag, texts] = [lenient(z.string()), lenient(z.boolean()), lenient(z.array(z.string()))];
const target = z.object({
  name: text,
  path: text,
  test: flag,
  doctest: flag,
  harness: flag,
  'required-features': texts,
});
const targets = lenient(z.array(target));
const dependency = z.object({
  package: text,
  path: text,
  version: text,
  workspace: flag,
  optional: flag,
  features: texts,
  'default-features': flag,
});
const dependencies = lenient(z.record(z.string(), lenient(z.union([z.string(), dependency]))));
const needs = z.object({ dependencies, 'dev-dependencies': dependencies, 'build-dependencies': dependencies });

const manifestSchema = z.object({
  ...needs.shape,
  package: lenient(
    z.object({
      name: text,
      edition: z.optional(z.unknown()),
      build: lenient(z.union([z.string(), z.boolean()])),
      autobins: flag,
      autotests: flag,
      autoexamples: flag,
      autobenches: flag,
    }),
  ),
  lib: lenient(target),
  bin: targets,
  test: targets,
  bench: targets,
  example: targets,
  features: lenient(z.record(z.string(), z.array(z.string()))),
  target: lenient(z.record(z.string(), needs)),
  patch: lenient(z.record(z.string(), dependencies)),
  workspace: lenient(z.object({ dependencies, members: texts, exclude: texts, 'default-members': texts })),
});

const KINDS = ['bin', 'test', 'bench', 'example'] as const;

export type StatedTarget = z.infer<typeof target> & { readonly kind: 'lib' | (typeof KINDS)[number] };

export type Dependency = z.infer<typeof dependency> & { readonly name: string; readonly isForTests: boolean };

export interface CargoManifest {
  /** Absent in the manifest of a workspace alone. */
  readonly package?:
    | {
        readonly name: string;
        readonly is2015: boolean;
        readonly build: string | undefined;
        /** The kinds of target that cargo finds by their paths. */
        readonly found: readonly string[];
      }
    | undefined;
  /** Its name is as Rust code spells it, and so are those of `renames`. */
  readonly library: { readonly name: string | undefined; readonly path: string };
  readonly targets: readonly StatedTarget[];
  readonly renames: readonly (readonly [alias: string, name: string])[];
  readonly features: Readonly<Record<string, readonly string[]>>;
  readonly dependencies: readonly Dependency[];
  readonly patches: readonly Dependency[];
  readonly workspace?:
    | {
        readonly members: readonly string[];
        readonly exclude: readonly string[];
        readonly defaults: readonly string[] | undefined;
        readonly dependencies: readonly Dependency[];
      }
    | undefined;
}

const crateName = (name: string): string => name.replaceAll('-', '_');

const listed = (table: z.infer<typeof dependencies>, isForTests = false): Dependency[] =>
  Object.entries(table ?? {}).map(([name, each]) => ({
    ...(typeof each === 'string' ? { version: each } : each),
    name,
    isForTests,
  }));

export function parse(source: string): Parsed<CargoManifest> {
  const toml = readToml(source);
  if (!toml.ok) return toml;
  const manifest = manifestSchema.parse(toml.value.data);
  const { package: own, lib, workspace } = manifest;
  const name = lib?.name ?? own?.name;
  const needed = [manifest, ...Object.values(manifest.target ?? {})].flatMap((each) => [
    ...listed(each.dependencies),
    ...listed(each['build-dependencies']),
    ...listed(each['dev-dependencies'], true),
  ]);
  const shared = listed(workspace?.dependencies);
  const is2015 = (own?.edition ?? '2015') === '2015';
  const isFound = { bin: own?.autobins, test: own?.autotests, bench: own?.autobenches, example: own?.autoexamples };
  return {
    ok: true,
    value: {
      package: own && {
        name: own.name ?? '',
        is2015,
        build: typeof own.build === 'string' ? own.build : own.build === false ? undefined : 'build.rs',
        // In the first edition, to state one target of a kind is to state them all.
        found: KINDS.filter((kind) => isFound[kind] ?? !(is2015 && manifest[kind])),
      },
      library: { name: name && crateName(name), path: lib?.path ?? 'src/lib.rs' },
      targets: [
        { ...lib, kind: 'lib' },
        ...KINDS.flatMap((kind) => (manifest[kind] ?? []).map((each) => ({ ...each, kind }))),
      ],
      renames: [...needed, ...shared].flatMap((each) =>
        each.package ? [[crateName(each.name), crateName(each.package)] as const] : [],
      ),
      features: manifest.features ?? {},
      dependencies: needed,
      patches: Object.values(manifest.patch ?? {}).flatMap((each) => listed(each)),
      workspace: workspace && {
        members: workspace.members ?? [],
        exclude: workspace.exclude ?? [],
        defaults: workspace['default-members'],
        dependencies: shared,
      },
    },
  };
}
