import { FORMAT_RULES } from '#core';
import { memoryTree } from '#core/testing';
import type { Finding, Findings } from '#workspace';

/** Holds what each format has to escape. */
export const AWKWARD: Finding = {
  file: 'a b,c::d%<é>.yaml',
  line: 2,
  column: 3,
  rule: 'unknown-key',
  severity: 'error',
  message: '100% <b> & "]]>"\r\n::error::x %0A\u001b[2J',
};

export function awkwardFindings(): Findings {
  return {
    command: 'dpb validate',
    findings: [AWKWARD, { ...AWKWARD, severity: 'warning' }, { ...AWKWARD, severity: 'notice' }],
    rules: Object.values(FORMAT_RULES),
    rootDir: '/platform',
    files: memoryTree({ [AWKWARD.file]: 'build:\r\n  ownr: x\u001b[2J\r\n' }),
  };
}
