import { type ImportedName, type Meaning, namesIn } from '../../../syntax/meaning.ts';

/** Nothing, unless all the steps are imports. */
function importsIn(block: Meaning | undefined): ImportedName[] {
  const imports = (block?.parts ?? []).flatMap(({ parts: [target, value] }) => {
    const [specifier, name] = value?.label === 'import' ? (value.parts[1]?.label.split(' ') ?? []) : [];
    return target && specifier && name ? { alias: target.label, specifier, name } : [];
  });
  return imports.length === block?.parts.length ? imports : [];
}

/** What `try: import a` / `except ImportError: …` tries first, and what it falls back on. */
export function triedImports({ kind, label, parts: [tried, handler, more] }: Meaning): ImportedName[][] {
  const [errors] = kind === 'attempt' && label === 'try' && !more ? (handler?.parts ?? []) : [];
  const isMissing = ({ label: name }: Meaning): boolean => /^(Import|ModuleNotFound)Error$/.test(name);
  return errors && namesIn(errors).some(isMissing) ? [tried, handler?.parts.at(-1)].map(importsIn) : [];
}
