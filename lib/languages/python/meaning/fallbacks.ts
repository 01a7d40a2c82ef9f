import { type ImportedName, type Meaning, namesIn } from '../../../syntax/meaning.ts';

/** What `try: import a` / `except ImportError: …` tries first, if that is nothing but imports. */
export function triedImports({ kind, label, parts: [tried, handler, more] }: Meaning): ImportedName[] {
  const [errors] = kind === 'attempt' && label === 'try' && !more ? (handler?.parts ?? []) : [];
  const isMissing = ({ label: name }: Meaning): boolean => /^(Import|ModuleNotFound)Error$/.test(name);
  if (!tried || !errors || !namesIn(errors).some(isMissing)) return [];
  const imports = tried.parts.flatMap(({ parts: [target, value] }) => {
    const [specifier, name] = value?.label === 'import' ? (value.parts[1]?.label.split(' ') ?? []) : [];
    return target && specifier && name ? { alias: target.label, specifier, name } : [];
  });
  return imports.length === tried.parts.length ? imports : [];
}
