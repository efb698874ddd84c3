export { catalogOf } from './catalog.js';
export { CODEOWNERS_FILES, codeOwners, withCodeOwners } from './codeowners.js';
export type * from './format.js';
export { openLineageEvents } from './openlineage.js';
export { SITE_FILES, siteFiles } from './site.js';
export { parseStatus } from './status.js';
