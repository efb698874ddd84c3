import type { CreateNodes } from '@nx/devkit';
import { PRODUCT_FILES, ROOT_FILES } from '#core';
import type { PluginOptions } from '../options.js';
import { USER_PROJECT_FILES } from './project-names.js';

// Deleting a file that matches makes every task affected, so there is no more here than Nx matches anyway or must.
const CONFIG_FILES = `**/{${[...ROOT_FILES, ...PRODUCT_FILES, ...USER_PROJECT_FILES]}}`;

export const createNodes: CreateNodes<PluginOptions> = [
  CONFIG_FILES,
  async (configFiles, options, context) => (await import('../engine.js')).projectsOf(configFiles, options, context),
];
