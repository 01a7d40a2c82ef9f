import { extensionOf } from '../base/paths.ts';
import { gherkin } from './gherkin/language.ts';
import { go } from './go/language.ts';
import { java } from './java/language.ts';
import { javascript } from './javascript/language.ts';
import type { Language } from './language.ts';
import { python } from './python/language.ts';

export const LANGUAGES: readonly Language[] = [javascript, python, go, java, gherkin];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((extension) => [extension, language] as const)),
);

export const languageOf = (path: string): Language | undefined => BY_EXTENSION.get(extensionOf(path));
