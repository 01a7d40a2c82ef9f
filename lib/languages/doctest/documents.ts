import { digest } from '../../base/digest.ts';
import { lineFinder } from '../../base/line-ends.ts';
import type { TreeReader } from '../../syntax/outline.ts';
import { reader as python } from '../python/outline/dialect.ts';
import type { InlineTests } from '../tests.ts';
import { examplesIn, unitsOf } from './examples.ts';

/** A text file is one test, since all of its examples share their names. */
export const reader: TreeReader = {
  ...python,
  isOfDocuments: true,
  outline: ({ text }) => ({
    units: unitsOf([{ title: 'examples', text, spans: examplesIn(text) }], lineFinder(text)),
    digest: digest(text),
  }),
};

export const inline: InlineTests = { spansOf: ({ text }) => examplesIn(text), join: (_product, { text }) => text };
