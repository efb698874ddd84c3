export { type CacheChoice, cacheDirOf } from './cache-file.js';
export { type Code, codeOf } from './code.js';
export type * from './formats/findings.js';
export { githubAnnotations } from './formats/github.js';
export { gitlabReport } from './formats/gitlab.js';
export { junitReport } from './formats/junit.js';
export { sarifLog } from './formats/sarif.js';
export type { Snapshot } from './snapshot.js';
export { openWorkspace, type Workspace, type WorkspaceOptions } from './workspace.js';
