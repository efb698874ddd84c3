import type { Integration } from '#core';
import { refusals } from './refusals.js';
import { render } from './render.js';

export const airflow: Integration = { orchestrators: [{ name: 'airflow', startsOnInputs: true, refusals, render }] };
