// All that needs the engine. Nx loads the plugin anew for every command, so this is imported only on demand.
export { projectsOf } from './graph/projects.js';
export { digestOf } from './hashing/digests.js';
export { ignoredFilesIn } from './tasks/ignored-files.js';
export { Runner } from './tasks/runner.js';
