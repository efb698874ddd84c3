import { BUILD_RULES } from './build.js';
import { FILE_RULES } from './files.js';
import { NAME_RULES } from './names.js';
import { PORT_RULES } from './ports.js';

/** The rules of the file format. Executors bring their own. */
export const RULES = { ...FILE_RULES, ...NAME_RULES, ...PORT_RULES, ...BUILD_RULES };
