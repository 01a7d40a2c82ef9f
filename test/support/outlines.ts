import { LANGUAGES, languageOf } from '../../lib/languages/languages.ts';
import { outliner } from '../../lib/languages/outlines.ts';
import { loadParser } from '../../scripts/support/parsers/parsers.ts';

const outliners = new Map();
for (const language of LANGUAGES.filter(({ tests }) => tests))
  outliners.set(language, await outliner({ parser: loadParser }, language));

export const outline = (extension, text) => outliners.get(languageOf(`a${extension}`))(text, extension);
