import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import { analyseSchedule } from '../time/cron-gap.js';
import { FORMAT_RULES } from './rules.js';

export function scheduleProblems(schedule: string | undefined, at: Site): Problem[] {
  if (schedule === undefined) return [];
  const analysis = analyseSchedule(schedule);
  if (!('refusal' in analysis)) return [];
  const [reason, fix] = analysis.refusal.split(/; (?!.*; )/s);
  return [problem(FORMAT_RULES.scheduleInvalid, at, `the schedule ${quoted(schedule)} cannot be used: ${reason}`, fix)];
}
