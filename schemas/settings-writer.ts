import { applyEdits, modify, parse } from 'jsonc-parser';
import { lineEndOf } from '../lib/base/output/words.ts';
import { isObject } from './parsed.ts';

/** JSON with one value set. Its comments, layout and other keys stay. */
export function withValue(text: string, path: string[], value: unknown): string {
  const [, indent = '  '] = /^([ \t]+)"/m.exec(text) ?? [];
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: lineEndOf(text) };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

export function withSetting(text: string, section: string, key: string, value: string): string {
  const edited = isObject(parse(text)?.[section])
    ? withValue(text, [section, key], value)
    : withValue(text, [section], { [key]: value });
  return edited.trimEnd() + lineEndOf(text);
}
