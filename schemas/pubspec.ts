import * as z from 'zod/mini';
import { text, validate } from './fields.ts';
import type { Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

/** What the code graph needs of a Dart package's pubspec.yaml. */
export function parse(source: string): Parsed<{ readonly name: string }> {
  const yaml = readYaml(source, 'failsafe');
  return yaml.ok ? validate(z.object({ name: text }), yaml.value) : yaml;
}
