import { oneLine } from '../../../base/output/words.ts';
import type { Unit } from '../../../syntax/outline.ts';
import type { Source, Span } from '../../../syntax/source.ts';
import { STRING, TEMPLATE, TEMPLATE_HEAD, TEMPLATE_MIDDLE, TEMPLATE_TAIL } from '../../../syntax/tokens.ts';
import { stringValue } from '../imports/string-value.ts';

export type Title = Pick<Unit, 'title' | 'titleParts'>;

const PLACEHOLDER = /%[sdifjopO#$]|\$[\w.#]+/;

/** A title as it is written, and the fixed texts around what is filled in at run time. */
export function readTitle(source: Source, { start, end }: Span, isTable: boolean): Title {
  const parts = [''];
  let shown = '';
  let code: string[] = [];
  const addText = (text: string): void => {
    parts.push(`${parts.pop()}${text}`);
    shown += text;
  };
  const closeGap = (): void => {
    if (code.length === 0) return;
    parts.push('');
    shown += `\${${code.join('')}}`;
    code = [];
  };
  for (let index = start; index < end; index++) {
    const { kind, text, partner } = source.at(index);
    if ((kind === STRING || kind === TEMPLATE) && code.length === 0) addText(stringValue(text));
    else if (kind === TEMPLATE_HEAD || kind === TEMPLATE_MIDDLE || kind === TEMPLATE_TAIL) {
      closeGap();
      addText(stringValue(kind === TEMPLATE_TAIL ? text : text.slice(0, -1)));
    } else if (text === '+') closeGap();
    else if (partner > index) {
      // What stands in brackets is left out, so that a formatter cannot change a locator.
      code.push('…');
      index = partner;
    } else code.push(kind === STRING ? stringValue(text) : text);
  }
  closeGap();
  const titleParts = isTable
    ? parts.flatMap((part) => part.split(PLACEHOLDER)).map((part) => part.replaceAll('%%', '%'))
    : parts;
  return { title: oneLine(shown), titleParts: titleParts.length > 1 ? titleParts : undefined };
}
