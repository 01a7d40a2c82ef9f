import { perObject } from '../../../base/collections.ts';
import { foldersAbove, joinPath } from '../../../base/paths.ts';
import { type Meaning, partsIn, rewritten, steps, textIn, type Whereabouts } from '../../../syntax/meaning.ts';
import { numberOf } from './context.ts';

// When a project stops supporting a Python, its tests lose what they did on that one alone.

const FLOOR = /^\s*(?:requires-python|python_requires)\s*=\s*["']?[^\n]*?>=\s*(\d+)\.(\d+)/m;
const MANIFESTS = ['pyproject.toml', 'setup.cfg', 'setup.py'];

function oldestOf({ file, read }: Whereabouts): number[] | undefined {
  const texts = foldersAbove(file).flatMap((folder) => MANIFESTS.map((name) => read(joinPath(folder, name)) ?? ''));
  return texts
    .map((text) => FLOOR.exec(text))
    .find(Boolean)
    ?.slice(1)
    .map(Number);
}

const isVersion = (part: Meaning | undefined): boolean => part?.origin === 'sys.version_info';

/** What `sys.version_info >= (3, 9)` or `<` gives on every Python that is supported, if they all agree. */
function truthOf(
  { kind, label, parts: [version, bound] }: Meaning,
  [major = 0, minor = 0]: readonly number[],
): boolean | undefined {
  if (kind !== 'other' || !/^(<|>=)$/.test(label) || !isVersion(version) || bound?.kind !== 'list') return undefined;
  const [first = Number.NaN, second = 0, third = 0] = bound.parts.map(numberOf);
  const isReached = first < major || (first === major && (second < minor || (second === minor && third === 0)));
  return isReached ? label === '>=' : undefined;
}

/** The methods that `TestCase` gained in Python 2.7, which old suites bring along in case it lacks them. */
const BACK_PORTED =
  /^assert(Is(Not)?(None)?|(Not)?(In|IsInstance)|(Greater|Less)(Equal)?|(Dict|List|Set|Tuple|MultiLine)Equal)$/;

function lacksBackPort({ kind, label, parts: [call] }: Meaning): boolean {
  const [callee, owner, name] = kind === 'other' && label === 'not' && call?.kind === 'call' ? call.parts : [];
  return callee?.label === 'hasattr' && owner?.origin === 'unittest.TestCase' && BACK_PORTED.test(textIn(name) ?? '');
}

const asksVersion = perObject((whole: Meaning) => partsIn(whole, isVersion).length > 0);

/** Some code without the arms that no supported Python takes. */
export function withoutDeadArms(whole: Meaning, whereabouts: Whereabouts): Meaning {
  const [asked, , otherwise] = whole.kind === 'branch' ? whole.parts : [];
  if (asked && !otherwise && lacksBackPort(asked)) return steps([]);
  const oldest = asksVersion(whole) ? oldestOf(whereabouts) : undefined;
  if (!oldest) return whole;
  const taken = (step: Meaning): readonly Meaning[] => {
    const [condition, then, otherwise] = step.kind === 'branch' ? step.parts : [];
    const truth = condition && truthOf(condition, oldest);
    return truth === undefined ? [step] : ((truth ? then : otherwise)?.parts ?? []);
  };
  return rewritten(whole, (part) => {
    if (part.kind === 'steps') return { ...part, parts: part.parts.flatMap(taken) };
    const [then, condition, otherwise] = part.label.startsWith('conditional_expression') ? part.parts : [];
    const truth = condition && truthOf(condition, oldest);
    return (truth !== undefined && (truth ? then : otherwise)) || part;
  });
}
