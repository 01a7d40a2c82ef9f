import type { SyntaxNode } from '../../syntax/tree.ts';

const MAX_STEPS = 2000;

export function partsOf(node: SyntaxNode, type: string): SyntaxNode[] {
  return node.children.filter((each) => each.type === type);
}

/** Each `Then`, and the steps that go on from it. */
export function checksIn(scenario: SyntaxNode): SyntaxNode[] {
  let isCheck = false;
  return partsOf(scenario, 'step').filter(({ value }) => {
    if (!/^(and|but|\*)$/i.test(value)) isCheck = /^then$/i.test(value);
    return isCheck;
  });
}

/** The rows of its examples, less their headers. */
export function rowsIn(scenario: SyntaxNode): SyntaxNode[] {
  return partsOf(scenario, 'examples').flatMap((examples) => partsOf(examples, 'row').slice(1));
}

/** The text of its steps, as written and with each example filled in. */
export function stepsOf(scenario: SyntaxNode): string[] {
  const steps = partsOf(scenario, 'step').map((step) => step.children[0]?.value ?? '');
  const filled = new Set(steps);
  for (const examples of partsOf(scenario, 'examples')) {
    const [header = [], ...rows] = partsOf(examples, 'row').map((row) => row.children.map(({ value }) => value));
    for (const row of rows)
      for (const step of filled.size < MAX_STEPS ? steps : [])
        filled.add(step.replace(/<([^<>]*)>/g, (gap, name) => row[header.indexOf(name)] ?? gap));
  }
  return [...filled];
}
