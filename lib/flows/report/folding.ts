/** Part of a document, which can be told at several lengths. */
export interface Block {
  /** Its forms, the fullest first. An empty one leaves the block out. */
  readonly forms: readonly Form[];
}

export interface Form {
  readonly text: string;
  /** What it costs the reader to lose this form for the next. The cheapest losses are taken first. */
  readonly worth: number;
}

const GAP = '\n\n';
const sizeOf = (form: Form | undefined): number => (form?.text ? Buffer.byteLength(form.text + GAP) : 0);

/** Shortens blocks until the whole fits. Among forms of one worth, the longest gives way first, and then the latest. */
export function folded(blocks: readonly Block[], limit: number): { text: string; isWhole: boolean } {
  const levels = blocks.map(() => 0);
  let size = blocks.reduce((sum, { forms }) => sum + sizeOf(forms[0]), 0);
  const steps = blocks
    .flatMap(({ forms }, at) =>
      forms
        .slice(0, -1)
        .map((form, level) => ({ at, level, worth: form.worth, saved: sizeOf(form) - sizeOf(forms[level + 1]) })),
    )
    .sort((a, b) => a.worth - b.worth || b.saved - a.saved || b.at - a.at);
  const isWhole = size <= limit;
  for (const { at, level, saved } of steps) {
    if (size <= limit) break;
    levels[at] = level + 1;
    size -= saved;
  }
  return { text: blocks.flatMap(({ forms }, at) => forms[levels[at] as number]?.text || []).join(GAP), isWhole };
}
