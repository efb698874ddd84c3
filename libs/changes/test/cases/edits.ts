import { LIBRARY, type TestRepo } from '#core/testing';
import { EXTRA } from '../library.js';

const { loans, loansPort, loansProduct, loansDir, usageProduct, usageDir } = LIBRARY;

type Edit = (repo: TestRepo) => TestRepo;
/** The class and id, the file and a text on the line that is pointed at, and `products | roles | downstream`. */
type Expected = [change: string, file: string, text: string, reach: string];
export type Case = [title: string, edit: Edit, expected: Expected[], prepare?: Edit];

export const swap =
  (file: string, from: string, to: string): Edit =>
  (repo) =>
    repo.replace(file, from, to);
export const both =
  (...edits: Edit[]): Edit =>
  (repo) =>
    edits.reduce((edited, edit) => edit(edited), repo);
export const append =
  (file: string, text: string): Edit =>
  (repo) =>
    repo.append(file, text);
export const write =
  (file: string, text: string): Edit =>
  (repo) =>
    repo.write(file, text);
export const remove =
  (path: string): Edit =>
  (repo) =>
    repo.remove(path);

export const OF_LOANS = 'agg_usage | dp_agg_usage front_desk librarians | ca_board';
export const MASKED = 'agg_usage | dp_agg_usage librarians | ca_board';
export const OF_USAGE = 'ca_board | dp_ca_board planners | ';
export const USAGE_ONLY = 'agg_usage | dp_agg_usage | ca_board';
export const only = (role: string) => ` | ${role} | `;

export const TOP = 'schema_version';
export const FINES = `${loansDir}/outputs/sa_loans/fines.yaml`;
export const removePort = both(remove(EXTRA), swap(loansProduct, '  - sa_loans_extra\n', ''));
export const stopReading = both(remove(`${usageDir}/inputs`), swap(usageProduct, 'inputs:\n  - sa_loans\n', ''));
export const unlistUsage = swap(loansPort, '    - product: agg_usage\n', '');
export const deprecateState = (date: string) => swap(loans, 'varchar(10)\n', `varchar(10)\n    deprecated: ${date}\n`);
export const severity = (rule: string, level: string) =>
  swap(loans, `- ${rule}`, `- { rule: ${rule}, severity: ${level} }`);
