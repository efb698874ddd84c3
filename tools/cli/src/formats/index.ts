import type { Findings } from './findings.js';
import { githubAnnotations } from './github.js';
import { gitlabReport } from './gitlab.js';
import { junitReport } from './junit.js';
import type { Format } from './option.js';
import { codeFrames } from './pretty.js';
import { sarifLog } from './sarif.js';

export type * from './findings.js';

const RENDERERS: Readonly<Record<Format, (found: Findings) => string>> = {
  pretty: codeFrames,
  github: ({ findings, rootDir }) => githubAnnotations(findings, rootDir),
  gitlab: gitlabReport,
  sarif: sarifLog,
  junit: junitReport,
};

export function printFindings(format: Format, found: Findings): void {
  process.stdout.write(RENDERERS[format](found));
}
