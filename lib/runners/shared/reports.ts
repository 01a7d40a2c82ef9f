import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, Report, ReportedTest, RunnerFailure } from '../runner.ts';
import { readJsonLines } from './trace.ts';

/** How these runners speak of their own configs, as against a `src/config.js` of the project. */
const OWN_CONFIG =
  /\.mocharc|\bcucumber\.(c?js|mjs|json|ya?ml)\b(?!:)|jasmine\.(json|m?js)\b(?!:)|config(uration)? file/i;

export const outputOf = ({ stdout, stderr }: ProgramResult): string =>
  stripVTControlCharacters(stderr.trim() || stdout.trim());

export function notInstalled(
  name: string,
  fix = "Install the project's dependencies, for example: npm ci",
): RunnerFailure {
  return { failure: `${name} is not installed in this project`, fix };
}

export const isMissingRunner = ({ failure }: RunnerFailure): boolean =>
  /( is not installed in this project| could not be started)$/.test(failure);

export function noReport(name: string, result: ProgramResult): RunnerFailure {
  if (result.outcome === 'timed-out')
    return {
      failure: `${name} was stopped at the time limit`,
      fix: 'Mend the test that hangs, or raise tests.timeout in knowledge-base/settings.json.',
    };
  const detail = outputOf(result)
    .split('\n')
    .filter((line) => line.trim() !== '');
  return result.outcome === 'not-started'
    ? {
        failure: `${name} could not be started`,
        detail,
        fix: 'Install it, or set runners.<adapter>.program in knowledge-base/settings.json.',
      }
    : { failure: `${name} ended without a report`, detail, fix: `Run ${name} by hand to see why.` };
}

export const failedFile = (file: string, message: string): ReportedTest => ({
  file,
  titles: [],
  outcome: 'failed',
  message,
});

/** What a probe wrote to `report.jsonl` when the run was over. */
export function probeReport(name: string, batch: Batch, result: ProgramResult): Report {
  const path = join(batch.scratch, 'report.jsonl');
  return result.outcome === 'exited' && existsSync(path) ? readJsonLines<ReportedTest>(path) : noReport(name, result);
}

/**
 * The same, for a runner that loads all its files into one process and gives up at the first that throws. If it ended
 * while it had the project's code loaded, that code is at fault and not the runner.
 */
export function sharedProcessReport(name: string, batch: Batch, result: ProgramResult): Report {
  const report = probeReport(name, batch, result);
  const output = outputOf(result);
  const namesProject = [`${batch.root}${sep}`, `${pathToFileURL(batch.root).href}/`].some((root) =>
    output.includes(root),
  );
  const isOwnFault = namesProject && /Error\b/.test(output) && !OWN_CONFIG.test(output);
  if (!('failure' in report) || result.outcome !== 'exited' || !isOwnFault) return report;
  return batch.files.map((file) => failedFile(file, output));
}
