export { type DiffOptions, diffRepo } from './diff.js';
export type { Change, Diff } from './model.js';
export { odcsFiles } from './odcs/files.js';
export { type DiffReport, diffReport } from './report/json.js';
export { diffMarkdown } from './report/markdown.js';
export { changeAsProblem, diffProblems, diffSummary, formatDiff } from './report/text.js';
export { CHANGE_RULES } from './rules/index.js';
