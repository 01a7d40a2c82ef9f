import type { Element } from '../../../schemas/xml.ts';
import { groupBy } from '../../base/collections.ts';
import { lineFinder } from '../../base/line-ends.ts';
import type { Project } from '../../repo/project.ts';
import { spliced } from '../../syntax/splices.ts';
import type { Manifest } from '../runner.ts';
import { moduleOf, tagFilter } from '../shared/java/builds.ts';
import { modulesIn } from './modules.ts';
import { SUREFIRE, surefireOf, valueAt } from './pom.ts';

// Surefire's configuration and the properties that it reads are the harness. Its version is the product's, as any dependency is.

const PROPERTY =
  /^(skipTests|test|groups|excludedGroups|argLine|forkCount|reuseForks|parallel|enableAssertions|(maven\.test|surefire|junit)\..*)$/;

/** A part of the harness, and the elements around it below the root. */
interface Setting {
  readonly element: Element;
  readonly around: readonly Element[];
}

function settingsIn(parent: Element, around: readonly Element[] = []): Setting[] {
  const isSurefire = parent.name === 'plugin' && valueAt(parent, 'artifactId') === SUREFIRE;
  const isProperties = parent.name === 'properties' && !around.some(({ name }) => name === 'configuration');
  return parent.children.flatMap((element) =>
    (isSurefire && /^(configuration|executions)$/.test(element.name)) || (isProperties && PROPERTY.test(element.name))
      ? [{ element, around }]
      : settingsIn(element, [...around, element]),
  );
}

/** What tells a profile or a plug-in from the others in its list. */
const identityOf = (element: Element): string => {
  const key = element.name === 'profile' ? 'id' : element.name === 'plugin' ? 'artifactId' : undefined;
  return key ? `<${key}>${valueAt(element, key) ?? ''}</${key}>` : '';
};

/** An element without its layout and its comments, a line for each value. */
const spelled = (element: Element, isLeftOut: (each: Element) => boolean = () => false): string =>
  isLeftOut(element)
    ? ''
    : element.children.length === 0
      ? `<${element.name}>${element.value}</${element.name}>\n`
      : `<${element.name}>\n${element.children.map((each) => spelled(each, isLeftOut)).join('')}</${element.name}>\n`;

export async function open(project: Project): Promise<Manifest> {
  const { rootOf } = await project.schemas.xml();

  function withSetting(text: string, { around }: Setting, written: string): string {
    let [holder, depth] = [rootOf(text) as Element, 0];
    for (const step of around) {
      const next = holder.children.find((each) => each.name === step.name && identityOf(each) === identityOf(step));
      if (!next) break;
      [holder, depth] = [next, depth + 1];
    }
    const put = around
      .slice(depth)
      .reduceRight((inner, each) => `<${each.name}>${identityOf(each)}${inner}</${each.name}>`, written);
    const own = text.slice(holder.start, holder.end);
    const filled = own.endsWith('/>')
      ? `${own.slice(0, -2)}>${put}</${holder.name}>`
      : own.replace(/<\/[^<]*$/, (end) => put + end);
    return text.slice(0, holder.start) + filled + text.slice(holder.end);
  }

  return {
    halvesOf(text) {
      const root = rootOf(text);
      if (!root) return { product: text, tests: '' };
      const settings = settingsIn(root);
      const own = new Set(settings.map(({ element }) => element));
      const byProfile = groupBy(settings, ({ around }) =>
        around
          .filter(({ name }) => name === 'profile')
          .map(identityOf)
          .join(),
      );
      const harness = [...byProfile].map(
        ([profile, all]) => `${profile}\n${all.map(({ element }) => spelled(element)).join('')}`,
      );
      return { product: spelled(root, (each) => own.has(each)), tests: harness.join('') };
    },
    join(product, harness) {
      const [ours, theirs] = [rootOf(product), rootOf(harness)];
      if (!ours) return product;
      const bare = spliced(
        product,
        settingsIn(ours).map(({ element: { start, end } }) => ({ start, end, put: '' })),
      );
      return (theirs ? settingsIn(theirs) : []).reduce(
        (text, each) => withSetting(text, each, harness.slice(each.element.start, each.element.end)),
        bare,
      );
    },
    entries(text) {
      const surefire = surefireOf([rootOf(text)]);
      return (surefire.hasExecutions ? [] : ['groups', 'excludedGroups']).flatMap((name) => {
        const { values = [], start = 0 } = surefire.setting(name) ?? {};
        return tagFilter(values, name !== 'groups', lineFinder(text)(start));
      });
    },
    ignoresFailures: async (snapshot, file) =>
      !!moduleOf(await modulesIn(project, snapshot), file)?.surefire.isOn('testFailureIgnore'),
  };
}
