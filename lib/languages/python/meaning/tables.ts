import { holds, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { isCheck } from '../outline/checks.ts';
import { argumentOf, calledName, dottedName, stringOf } from '../outline/nodes.ts';
import { valueBehind } from '../outline/rows.ts';
import { isInert } from './calls.ts';
import { type Context, other } from './context.ts';

const CARRIES_OVER = /^((break|return|raise|delete)_statement|augmented_assignment|yield)$/;

const isWrittenOut = (node: SyntaxNode | undefined): boolean =>
  /^(list|tuple|set)$/.test(node?.type ?? '') && partsOf(node).every(({ type }) => type !== 'list_splat');

export const isParametrize = (call: SyntaxNode | undefined, { origins }: Context): boolean =>
  origins.of(child(call, 'function')) === 'pytest.mark.parametrize';

/** The parameters that a `parametrize` fills. Nothing, if they are not written out. */
export function columnsOf(call: SyntaxNode | undefined): string[] | undefined {
  const names = argumentOf(call, 0, 'argnames');
  const listed = stringOf(names)?.split(',') ?? (isWrittenOut(names) ? partsOf(names).map(stringOf) : [undefined]);
  return listed.every((name) => name !== undefined) ? listed.map((name) => name.trim()).filter(Boolean) : undefined;
}

/** Whether a loop checks each of its items, and keeps nothing of one for the next or for what follows. */
export function triesEach(loop: SyntaxNode, { origins, code }: Context): boolean {
  const body = child(loop, 'body') as SyntaxNode;
  // Every turn sets such an attribute anew before it reads it.
  const setsFirst = (write: SyntaxNode): boolean => {
    const name = dottedName(child(write, 'left'));
    const isEarlier = (node: SyntaxNode): boolean => node.start < write.end && dottedName(node) === name;
    return (
      !!name && body.children.includes(origins.parentOf(write) as SyntaxNode) && findAll(body, isEarlier).length === 1
    );
  };
  const carriesOver = (node: SyntaxNode): boolean =>
    CARRIES_OVER.test(node.type) ||
    /^(append|extend|add|update|insert|pop|remove|discard|skip|skipTest|xfail|importorskip)$/.test(calledName(node)) ||
    (node.type === 'assignment' && !/^(identifier|tuple)$/.test(child(node, 'left')?.type ?? '') && !setsFirst(node));
  const targets = [loop, ...findAll(body, ({ type }) => type === 'assignment')].flatMap((each) =>
    findAll(child(each, 'left') as SyntaxNode, ({ type }) => type === 'identifier'),
  );
  const isReadLater = (name: SyntaxNode): boolean => {
    const next = origins.placesOf(name.value).find((each) => each.start >= loop.end && each.field !== 'attribute');
    return !!next && next.field !== 'left' && code.resolve(next) === code.resolve(name);
  };
  const checks = findAll(body, isCheck).length > 0;
  return checks && !child(loop, 'alternative') && findAll(body, carriesOver).length === 0 && !targets.some(isReadLater);
}

/** The table behind a name that the file uses for nothing but rows. */
export function tableBehind(name: SyntaxNode | undefined, context: Context): SyntaxNode | undefined {
  if (name?.type !== 'identifier') return undefined;
  const { origins, code } = context;
  const [table, declared] = [valueBehind(name, code), code.resolve(name)?.node];
  const feedsRows = (place: SyntaxNode): boolean => {
    const parent = origins.parentOf(place);
    if (parent?.type === 'for_statement') return place.field === 'right' && triesEach(parent, context);
    const call = origins.parentOf(parent?.type === 'keyword_argument' ? origins.parentOf(parent) : parent);
    return isParametrize(call, context) && argumentOf(call, 1, 'argvalues') === place;
  };
  const uses = origins
    .placesOf(name.value)
    .filter((each) => each !== declared && (each.field === 'attribute' || code.resolve(each)?.node === declared));
  return isWrittenOut(table) && uses.length > 0 && uses.every(feedsRows) ? table : undefined;
}

function rowOf(node: SyntaxNode, context: Context, width: number | undefined): Meaning {
  const read = (each: SyntaxNode): Meaning => context.value(each, context);
  if (context.origins.of(child(node, 'function')) !== 'pytest.param') {
    const row = read(node);
    return width !== undefined && width > 1 && row.kind === 'list' && row.label === 'list'
      ? { ...row, label: 'tuple' }
      : row;
  }
  const all = partsOf(child(node, 'arguments')).map(read);
  const values = all.filter(({ kind }) => kind !== 'named');
  const marks = all.filter((each) => each.kind === 'named' && (each.label !== 'id' || !isInert(each)));
  const row = values.length === 1 ? (values[0] as Meaning) : meaning('list', 'tuple', values);
  return marks.length > 0 ? other('marked', row, ...marks) : row;
}

/** The rows of a table that is written out. `width` is the number of values that each is taken apart into. */
export function rowsOf(table: SyntaxNode | undefined, context: Context, width?: number): Meaning | undefined {
  if (!isWrittenOut(table)) return undefined;
  const rows = partsOf(table).map((row) => rowOf(row, context, width));
  // A skip that is called as the table is built ends all of its rows.
  const skipsAll = rows.some((row) => holds(row.label === 'marked' ? (row.parts[0] as Meaning) : row, 'skip'));
  const callsSkip = findAll(table as SyntaxNode, (each) =>
    /^pytest\.(skip|xfail|importorskip)$/.test(context.origins.of(each)),
  );
  return skipsAll || callsSkip.length > 0 ? undefined : meaning('rows', '', rows);
}
