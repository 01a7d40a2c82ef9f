import { dialectOf, outliner } from '../../lib/languages/outlines.ts';
import { loadParser } from '../../scripts/support/parsers/parsers.ts';

const outliners = new Map();
for (const extension of ['.js', '.py', '.go', '.feature']) {
  const dialect = dialectOf(`a${extension}`);
  outliners.set(dialect, await outliner({ parser: loadParser }, dialect));
}

export const outline = (extension, text) => outliners.get(dialectOf(`a${extension}`))(text, extension);
