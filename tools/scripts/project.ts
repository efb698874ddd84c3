import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT: string = fileURLToPath(new URL('../..', import.meta.url));
export const DPB: string = join(PROJECT_ROOT, 'dist/dpb.js');
