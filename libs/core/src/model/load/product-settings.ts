import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import type { CheckedFile } from '../schema/check-shape.js';
import type { Contacts, Level, ProductSettings, RunSettings } from '../settings.js';
import { parseSeconds } from '../time/duration.js';
import { BUILD_KEYS, cascade, override } from './cascade.js';
import { FORMAT_RULES } from './rules.js';
import { templateProblems } from './templates.js';

const PLAIN_KEYS = [...BUILD_KEYS, 'orchestrator', 'publish'] as const;

type Written = Pick<
  CheckedFile<'dataproduct'>['data'],
  (typeof PLAIN_KEYS)[number] | 'build_connection' | 'run' | 'contacts'
>;

/** The file or block that writes some settings, and where its problems go. */
export interface SettingsSource {
  readonly level: Level;
  readonly at: Site;
  readonly problems: Problem[];
}

const cascadePlainKeys = cascade<Pick<ProductSettings, (typeof PLAIN_KEYS)[number]>>(PLAIN_KEYS);
const cascadeContacts = cascade<Contacts>(['email', 'slack', 'github']);

function cascadeRun(inherited: RunSettings, written: Written['run'], source: SettingsSource): RunSettings {
  if (!written) return inherited;
  const { level, problems } = source;
  const at = source.at.child('run');
  const seconds = (key: 'retry_delay' | 'timeout', least: number): number | null | undefined => {
    const text = written[key];
    if (typeof text !== 'string') return text;
    const value = parseSeconds(text);
    if (value !== undefined && value >= least) return value;
    const cause = `${quoted(key)} cannot be ${quoted(text)}`;
    problems.push(
      problem(
        FORMAT_RULES.invalidValue,
        at.child(key),
        cause,
        `write a positive whole number and s, m, h or d, such as 5m`,
      ),
    );
    return null;
  };
  return {
    retries: override(inherited.retries, written.retries, level, at.child('retries')),
    retryDelay: override(inherited.retryDelay, seconds('retry_delay', 0), level, at.child('retry_delay')),
    timeout: override(inherited.timeout, seconds('timeout', 1), level, at.child('timeout')),
    pool: override(inherited.pool, written.pool, level, at.child('pool')),
    onFailure: override(inherited.onFailure, written.on_failure, level, at.child('on_failure')),
  };
}

/** `written` is `null` for a file that cannot be read. */
export function cascadeProductSettings(
  inherited: ProductSettings,
  written: Written | null,
  source: SettingsSource,
): ProductSettings {
  const { level, at, problems } = source;
  const template = written?.build_connection;
  const templateAt = at.child('build_connection');
  if (template) problems.push(...templateProblems('build_connection', template, templateAt));
  return {
    ...cascadePlainKeys(inherited, written, level, at),
    buildConnection: override(inherited.buildConnection, template, level, templateAt),
    run: cascadeRun(inherited.run, written?.run, source),
    contacts: cascadeContacts(inherited.contacts, written?.contacts, level, at.child('contacts')),
  };
}
