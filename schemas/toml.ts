import { parse, TomlError } from 'smol-toml';
import { withLineFeeds } from '../lib/base/line-ends.ts';
import { damage, failed, type Located, type Parsed } from './parsed.ts';

/** Reads TOML. The parser keeps no positions, so only a syntax error has its own line. */
export function readToml(text: string): Parsed<Located> {
  const damaged = damage(text);
  if (damaged) return damaged;
  try {
    return { ok: true, value: { data: parse(withLineFeeds(text)), lineOf: () => 1 } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return failed(error.line, `this is not valid TOML: ${error.message.split('\n')[0]?.replace(/^.*document: /, '')}`);
  }
}
