import type { Integration } from '#core';
import { refusals } from './refusals.js';
import { render } from './render.js';

export const dagster: Integration = { orchestrators: [{ name: 'dagster', startsOnInputs: true, refusals, render }] };
