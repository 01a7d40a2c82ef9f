import { digest } from '../../../base/digest.ts';
import { contentOfNode, unlessEmpty } from '../../../syntax/content.ts';
import type { Code, Content, Reference } from '../../../syntax/outline.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import type { JavaUnit } from '../traits.ts';
import { ancestorsOf } from './bindings.ts';
import { libraryOf, namesIn } from './names.ts';
import { annotationName, argumentsOf, isTypeName, itemsOf, nameOf, pathOf, settingsOf, stringOf } from './nodes.ts';

/** Annotations that name the methods or fields which supply their rows or conditions. */
export const NAMES_MEMBERS = /^((Method|Field)Source|(En|Dis)abledIf)$/;

/** What a `@MethodSource` names: `rows`, or `com.shop.Rows#all`. With no value it is the namesake of its test. */
export function sourcesOf(annotation: SyntaxNode, test: SyntaxNode): string[] {
  const named = itemsOf(settingsOf(annotation).get('value')).flatMap((each) => stringOf(each) || []);
  return named.length > 0 ? named.map((text) => text.replace(/\(.*/, '')) : [nameOf(test)];
}

export interface Reading extends Omit<Content, 'line' | 'endLine'>, Pick<JavaUnit, 'invokes'> {
  /** The types that it spells in full, by their own names. */
  readonly qualified: ReadonlyMap<string, Reference>;
}

/** What some code says. The nodes that `isApart` takes are units of their own. */
export function contentOf(code: Code, root: SyntaxNode, isApart: (node: SyntaxNode) => boolean = () => false): Reading {
  const names = namesIn(code);
  const [uses, invokes, qualified] = [new Set<string>(), new Set<string>(), new Map<string, Reference>()];
  /** The same text means something else when it is imported from another test library. */
  const libraries: (string | undefined)[] = [];
  const settled = new Set<SyntaxNode | undefined>();
  const enclosing = [root, ...ancestorsOf(code, root)].map((each) => child(each, 'name'));

  function addFull(path: readonly string[]): void {
    const at = path.findIndex(isTypeName);
    const [name = '', specifier] = [path[at], path.slice(0, at + 1).join('.')];
    if (libraryOf(specifier)) return;
    qualified.set(name, { specifier, name });
    uses.add(path.slice(at).join('.'));
  }

  function addPath(node: SyntaxNode, member?: string): void {
    const path = pathOf(node);
    if (!path || settled.has(node)) return;
    let first = node;
    for (; first.children[0]; first = first.children[0])
      settled.add(first.children[0]).add(first.type === 'generic_type' ? undefined : first.children.at(-1));
    settled.add(node);
    const [binding, whole] = [code.resolve(first), member ? [...path, member] : path];
    if (binding?.node === first || isLocalTo(root, binding) || first.value === 'var') return;
    if (binding) {
      // A class's own name adds nothing to that of a member.
      const own = enclosing.includes(binding.node) ? whole.slice(1) : whole;
      if (own.length > 0) uses.add(own.join('.'));
    } else if (/^\p{Ll}/u.test(first.value) && path.some(isTypeName)) addFull(whole);
    else if (!libraryOf(names.importOf(first.value)?.specifier)) uses.add(whole.join('.'));
  }

  function addSources(annotation: SyntaxNode): void {
    for (const source of sourcesOf(annotation, ancestorsOf(code, annotation)[1] as SyntaxNode)) {
      if (source.includes('#')) addFull(source.split(/[.$#]/));
      else uses.add(source);
      invokes.add(`${source.replace(/.*#/, '')}/*`);
    }
  }

  function standIn(node: SyntaxNode): string | undefined {
    if (node !== root && isApart(node)) return '';
    const { type } = node;
    const object = child(node, 'object');
    const isOwn = object?.type === 'this' || object?.type === 'super';
    if (type === 'method_invocation') {
      settled.add(child(node, 'name'));
      invokes.add(`${nameOf(node)}/${argumentsOf(node).length}`);
      libraries.push(libraryOf(names.ownerOf(node)));
      if (!object || isOwn) uses.add(nameOf(node));
      else addPath(object, nameOf(node));
    } else if (type === 'method_reference') {
      const [owner, member] = partsOf(node) as [SyntaxNode, SyntaxNode?];
      settled.add(member);
      invokes.add(`${member?.value ?? 'new'}/*`);
      if (member && /^(this|super)$/.test(owner.type)) uses.add(member.value);
      else addPath(owner, member?.value);
    } else if (type === 'field_access' && !pathOf(node)) {
      settled.add(child(node, 'field'));
      if (isOwn) uses.add(child(node, 'field')?.value ?? '');
    } else if (type.endsWith('annotation')) {
      libraries.push(libraryOf(names.typeOf(child(node, 'name'))));
      if (NAMES_MEMBERS.test(annotationName(node))) addSources(node);
    } else if (/^(object_creation_expression|explicit_constructor_invocation|enum_constant)$/.test(type))
      invokes.add(`new/${argumentsOf(node).length}`);
    else if (type === 'element_value_pair') settled.add(child(node, 'key'));
    else if (type.endsWith('_declaration')) settled.add(child(node, 'name'));
    else addPath(node);
    return undefined;
  }

  const content = contentOfNode(code.text, root, {
    stringOf: (node) => stringOf(node)?.replace(/^classpath:/, ''),
    standIn,
  });
  return {
    ...content,
    digest: digest(`${content.digest} ${libraries.filter(Boolean)}`),
    uses: [...uses],
    invokes: unlessEmpty(invokes),
    qualified,
  };
}
