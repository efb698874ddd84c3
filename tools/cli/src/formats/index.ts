import { type Findings, githubAnnotations, gitlabReport, junitReport, sarifLog } from '#workspace';
import type { Format } from './option.js';
import { codeFrames } from './pretty.js';

export type { Finding } from '#workspace';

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
