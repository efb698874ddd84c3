export type { Integration } from '#core';
