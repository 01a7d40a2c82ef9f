import type { Element } from '../../../schemas/xml.ts';

// What a pom says of its tests. A parent that is not in the repository is not read.

export const SUREFIRE = 'maven-surefire-plugin';

/** The elements at a path of names below some others. */
export const at = (from: readonly (Element | undefined)[], path: string): Element[] =>
  path.split('/').reduce(
    (found, name) => found.flatMap((each) => each.children.filter((inner) => inner.name === name)),
    from.flatMap((each) => each ?? []),
  );

export const valueAt = (from: Element | undefined, path: string): string | undefined => at([from], path)[0]?.value;

/** The parts of some poms that apply when no profile is asked for, the one that counts most first. */
export const activeIn = (poms: readonly (Element | undefined)[]): Element[] =>
  poms.flatMap((pom) => [
    ...at([pom], 'profiles/profile').filter((each) => valueAt(each, 'activation/activeByDefault') === 'true'),
    ...(pom ? [pom] : []),
  ]);

export const surefireIn = (parts: readonly Element[]): Element[] =>
  [...at(parts, 'build/plugins/plugin'), ...at(parts, 'build/pluginManagement/plugins/plugin')].filter(
    (each) => valueAt(each, 'artifactId') === SUREFIRE,
  );

/** The properties that stand in for a setting which the plug-in is not given. */
const PROPERTIES: Readonly<Record<string, readonly string[]>> = {
  skipTests: ['skipTests'],
  skip: ['maven.test.skip'],
  skipExec: ['maven.test.skip.exec'],
  testFailureIgnore: ['maven.test.failure.ignore'],
  groups: ['groups'],
  excludedGroups: ['excludedGroups'],
  test: ['test'],
  includes: ['surefire.includes'],
  excludes: ['surefire.excludes'],
};

export interface Surefire {
  /** A text with its properties filled in, as far as they are known. */
  filled(text: string): string;
  /** The values of a setting, or of its items, and where it stands. */
  setting(name: string): { values: string[]; start: number } | undefined;
  isOn(name: string): boolean;
  /** Whether it runs more than once, perhaps on other classes each time. */
  readonly hasExecutions: boolean;
}

/** `poms` are a module's own and then its parents'. `flags` are those of `.mvn/maven.config`. */
export function surefireOf(poms: readonly (Element | undefined)[], flags = ''): Surefire {
  const parts = activeIn(poms);
  const given = new Map(
    [...flags.matchAll(/(?:^|\s)-D\s*([\w.-]+)(?:=(\S*))?/g)].map(([, name, value = 'true']) => [name, value]),
  );
  const property = (name: string) => {
    const [element] = at(parts, 'properties').flatMap(({ children }) => children.filter((each) => each.name === name));
    return given.has(name) ? { value: given.get(name) as string, start: 0, children: [] } : element;
  };
  const filled = (text: string, depth = 0): string =>
    depth > 5
      ? text
      : text.replace(/\$\{([^}]*)\}/g, (all, name: string) =>
          property(name) ? filled(property(name)?.value ?? '', depth + 1) : all,
        );
  const plugins = surefireIn(parts);
  const executions = at(plugins, 'executions/execution');
  const isDefault = (each: Element): boolean => valueAt(each, 'id') === 'default-test';
  const setting: Surefire['setting'] = (name) => {
    const [own] = at([...executions.filter(isDefault), ...plugins], `configuration/${name}`);
    const found = own ?? PROPERTIES[name]?.map(property).find(Boolean);
    const values = found && (found.children.length > 0 ? found.children : [found]).map(({ value }) => filled(value));
    return found && values && { values: values.filter(Boolean), start: found.start };
  };
  return {
    filled,
    setting,
    isOn: (name) => setting(name)?.values[0] === 'true',
    hasExecutions: !executions.every(isDefault),
  };
}
