import type { Settings } from '../../schemas/settings.ts';
import { once } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { count, fileLine } from '../base/output/words.ts';
import { describeUnreadConfigs } from '../graph/unread-configs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readSettings, readSettingsOrNone } from '../repo/settings.ts';
import { adrsGate } from './adrs.ts';
import { type BehaviorsJudgment, type BehaviorsOptions, behaviorsGate, describeRuns } from './behaviors.ts';
import { doctrineGate } from './doctrine.ts';
import { findingsGate } from './findings.ts';
import { type IntentJudgment, intentGate } from './intent.ts';
import { knowledgeGate } from './knowledge.ts';
import { linksGate } from './links.ts';
import { describeLoosened, type LooseningJudgment, looseningGate } from './loosening.ts';
import { withRequirements } from './requirements.ts';
import { rulesGate } from './rules.ts';
import { secretsGate } from './secrets.ts';

export interface CheckOptions extends BehaviorsOptions {
  /** Runs these gates alone. */
  readonly only?: keyof GateSettings | readonly (keyof GateSettings)[];
  /** For an amend, all that the new commit changes. Records answer for that, and the other gates judge what is staged. */
  readonly amended?: Change | undefined;
}

/** `runTests` gives the behaviors gate's judgment, which is made once. It is absent where that gate does not run. */
type GateOptions = CheckOptions & { readonly runTests?: (() => Promise<BehaviorsJudgment>) | undefined };

type GateSettings = NonNullable<Settings['gates']>;
type Strictness = 'block' | 'warn' | 'off';

/** In the order that they run. Each name is also the gate's key under `gates` in the settings. */
const GATES = {
  secrets: secretsGate,
  links: linksGate,
  adrs: adrsGate,
  intent: (project: Project, change: Change, { amended, runTests }: GateOptions) =>
    intentGate(project, amended ?? change, { runTests }),
  rules: rulesGate,
  doctrine: doctrineGate,
  knowledge: knowledgeGate,
  behaviors: (_project: Project, _change: Change, { runTests }: GateOptions) => runTests?.() as Promise<Judgment>,
  findings: (project: Project, change: Change, options: CheckOptions) =>
    findingsGate(project, change, options.all ?? false),
} satisfies {
  [Name in keyof GateSettings]?: (project: Project, change: Change, options: GateOptions) => Promise<Judgment>;
};

export interface CheckResult extends Judgment {
  /** What each gate that ran found, before the settings softened any of it. */
  readonly gates: {
    readonly settings?: LooseningJudgment;
    readonly intent?: IntentJudgment;
    readonly behaviors?: BehaviorsJudgment;
  };
}

/** The stricter of base and head applies, so that a commit cannot loosen the gate that judges it. */
async function strictnessFinder(
  project: Project,
  { base, head }: Change,
): Promise<(name: keyof GateSettings) => Strictness> {
  const current = (await readSettings(project, head)).gates;
  const old = await readSettingsOrNone(project, base);
  const sides = base.files.size > 0 ? [current, old.gates] : [current];
  return (name) => {
    const levels = sides.map((side) => side?.[name] ?? 'block');
    return (['block', 'warn'] as const).find((level) => levels.includes(level)) ?? 'off';
  };
}

function asNote({ behavior, test, file, line, message }: Finding, setting: string): string {
  return `${[behavior ?? test, fileLine({ file, line })].filter(Boolean).join(' ')}: ${message} (gates.${setting} is "warn")`;
}

/** Every fact gate on one change. The hooks, CI and the command all come here. */
export async function check(project: Project, change: Change, options: CheckOptions = {}): Promise<CheckResult> {
  const strictness = await strictnessFinder(project, change);
  const settings = await looseningGate(project, options.amended ?? change);
  const findings = [...settings.findings];
  const notes = [...(await readSettings(project, change.head)).warnings, ...settings.notes];
  const gates: Record<string, Judgment> = { settings };
  const isAsked = (name: keyof GateSettings): boolean => !options.only || [options.only].flat().includes(name);
  const runTests =
    isAsked('behaviors') && strictness('behaviors') !== 'off'
      ? once(async () => withRequirements(project, change, await behaviorsGate(project, change, options)))
      : undefined;
  for (const name of Object.keys(GATES) as (keyof typeof GATES)[]) {
    if (!isAsked(name)) continue;
    if (strictness(name) === 'off') {
      notes.push(`the ${name} gate is off in the settings`);
      continue;
    }
    const judgment = await GATES[name](project, change, { ...options, runTests });
    gates[name] = judgment;
    notes.push(...judgment.notes);
    for (const finding of judgment.findings) {
      const softenedBy = [name, ...(finding.unverified ? (['unverified'] as const) : [])].find(
        (setting) => strictness(setting) === 'warn',
      );
      if (softenedBy) notes.push(asNote(finding, softenedBy));
      else if (!findings.some((earlier) => repeats(earlier, finding))) findings.push(finding);
    }
  }
  notes.push(...describeUnreadConfigs(project, change.head));
  return { findings, notes: [...new Set(notes)], summary: gates.intent?.summary, gates };
}

/** Whether a later gate only meets again what an earlier one reported: an unreadable file, or a test that is not there. */
function repeats(earlier: Finding, later: Finding): boolean {
  if (earlier.gate === later.gate) return false;
  if (earlier.gate === 'links' && later.gate === 'behaviors' && earlier.behavior)
    return earlier.behavior === later.behavior;
  return earlier.rule === later.rule && earlier.file === later.file && earlier.line === later.line;
}

export function describePass({ gates }: CheckResult): string {
  const redBeside = gates.behaviors?.redBeside ?? 0;
  const declared = gates.intent?.declared.size ?? 0;
  return [
    ...(gates.settings ? describeLoosened(gates.settings) : []),
    ...(gates.behaviors ? describeRuns(gates.behaviors) : ['no test was run']),
    declared > 0 && `${count(declared, 'changed guarantee')} declared`,
    redBeside > 0 && `but ${count(redBeside, 'other test')} failed`,
  ]
    .filter(Boolean)
    .join('; ');
}
