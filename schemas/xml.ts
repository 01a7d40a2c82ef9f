import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';

/** An element of an XML file, with its offsets in the text. */
export interface Element {
  readonly name: string;
  /** Its text, trimmed, if it holds no other element. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
  readonly children: readonly Element[];
}

function elementOf({ name, text, start, end, children }: XmlElement): Element {
  const inner = children.filter((node) => node instanceof XmlElement).map(elementOf);
  return { name, value: inner.length > 0 ? '' : text.trim(), start, end, children: inner };
}

/** Nothing, for a text that is not XML. The tool that owns the file will say why. */
export function rootOf(text: string): Element | undefined {
  try {
    const { root } = parseXml(text, { includeOffsets: true, ignoreUndefinedEntities: true });
    return root ? elementOf(root) : undefined;
  } catch (error) {
    if (error instanceof XmlError || error instanceof RangeError) return undefined;
    throw error;
  }
}
