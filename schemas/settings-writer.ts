import { applyEdits, modify, parse } from 'jsonc-parser';
import { lineEndOf } from '../lib/base/output/words.ts';

/** The text of a settings file with one key of one section set. Its comments, layout and other keys stay. */
export function withSetting(text: string, section: string, key: string, value: string): string {
  const [, indent = '  '] = /^([ \t]+)"/m.exec(text) ?? [];
  const eol = lineEndOf(text);
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol };
  const current: unknown = parse(text)?.[section];
  const isSection = typeof current === 'object' && current !== null && !Array.isArray(current);
  const edits = isSection
    ? modify(text, [section, key], value, { formattingOptions })
    : modify(text, [section], { [key]: value }, { formattingOptions });
  return `${applyEdits(text, edits).trimEnd()}${eol}`;
}
