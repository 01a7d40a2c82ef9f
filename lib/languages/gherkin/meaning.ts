import { type Meaning, type MeaningReader, meaning, type Whereabouts } from '../../syntax/meaning.ts';
import type { Code, Unit } from '../../syntax/outline.ts';
import { findAll, type SyntaxNode } from '../../syntax/tree.ts';
import { partsOf } from './scenario.ts';
import { tagsThatAct } from './tags.ts';

type Fill = (text: string) => string;

/** Each step with the keyword that its `And`, `But` or `*` stands for. */
function keyworded(section: SyntaxNode): { step: SyntaxNode; keyword: string }[] {
  let keyword = 'given';
  return partsOf(section, 'step').map((step) => {
    if (/^(given|when|then)$/i.test(step.value)) keyword = step.value.toLowerCase();
    return { step, keyword };
  });
}

const shapeOf = (step: SyntaxNode): string =>
  (step.children[0]?.value ?? '').replace(/"[^"]*"|'[^']*'|<[^<>]*>|-?\d[\d.]*/g, '_');

/** Cucumber finds a step by its text alone, so what is a `When` anywhere in the file acts under a `Then` too. */
function actionsIn(root: SyntaxNode): Set<string> {
  const all = findAll(root, ({ type }) => type === 'scenario' || type === 'background').flatMap(keyworded);
  return new Set(all.filter(({ keyword }) => keyword !== 'then').map(({ step }) => shapeOf(step)));
}

function stepsOf(section: SyntaxNode, actions: ReadonlySet<string>, fill: Fill): Meaning {
  const spell = ({ type, value, children }: SyntaxNode): unknown[] => [
    type,
    fill(value),
    ...(type === 'text' ? [] : children.map(spell)),
  ];
  const steps = keyworded(section).map(({ step, keyword }) => {
    const words = meaning('literal', JSON.stringify(step.children.map(spell)));
    if (keyword === 'then' && !actions.has(shapeOf(step))) return meaning('check', keyword, [words]);
    return meaning('call', '', [meaning('name', `a ${keyword[0]?.toUpperCase()}${keyword.slice(1)} step`), words]);
  });
  const strays = section.children.filter(({ type }) => type === 'row').map((row) => JSON.stringify(spell(row)));
  return meaning('steps', strays.join(), steps);
}

/** An outline is the scenarios that its examples make, and a plain scenario is one such. */
function of({ root }: Code, unit: Unit, whereabouts: Whereabouts): Meaning | undefined {
  const [section] = findAll(
    root,
    ({ type, start }) => start === unit.start && /^(feature|rule|background|scenario)$/.test(type),
  );
  if (!section) return undefined;
  const tagsOf = (node: SyntaxNode): Meaning => meaning('other', 'tags', tagsThatAct(node, whereabouts));
  const tags = tagsOf(section);
  if (unit.role === 'suite') return meaning('test', '', tags.parts);
  const actions = actionsIn(root);
  if (unit.role === 'effect') return stepsOf(section, actions, (text) => text);
  const run = (own: Meaning, fill: Fill): Meaning => meaning('test', 'alone', [own, stepsOf(section, actions, fill)]);
  const tables = partsOf(section, 'examples');
  const examples = tables.flatMap((table) => {
    const [header = [], ...rows] = partsOf(table, 'row').map((row) => row.children.map(({ value }) => value));
    const own = { ...tagsOf(table), label: ['tags', ...partsOf(table, 'line').map(({ value }) => value)].join('\n') };
    return rows.map((row) =>
      run(own, (text) => text.replace(/<([^<>]*)>/g, (gap, name) => row[header.indexOf(name)] ?? gap)),
    );
  });
  const runs = tables.length > 0 ? examples : [run(meaning('other', 'tags'), (text) => text)];
  const skips = tags.parts.filter(({ kind }) => kind === 'skip');
  const others = tags.parts.filter((tag) => !skips.includes(tag));
  return meaning('test', '', [...skips, { ...tags, parts: others }, meaning('steps', '', runs)]);
}

export const meanings: MeaningReader = { of, tightens: () => false };
