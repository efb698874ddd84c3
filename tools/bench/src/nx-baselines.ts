// The plugins that the Nx rows are held against. Each has the real plugin's projects, edges and file inputs.

/** `runtimeInput` is the code for what stands in the place of a digest. */
const withTasksOf = (executor: string, runtimeInput: string): string => `
const real = require('datapatchbay/nx');
const [pattern, createNodes] = real.createNodes;
exports.createDependencies = real.createDependencies;
exports.createNodes = [pattern, async (...args) => {
  const results = await createNodes(...args);
  for (const target of results.flatMap(([, { projects }]) => Object.values(projects)).flatMap(({ targets }) => Object.values(targets))) {
    target.executor = '${executor}';
    target.inputs = target.inputs.flatMap((input) => (typeof input === 'string' ? input : ${runtimeInput}));
  }
  return results;
}];
`;

/** What Nx itself costs: tasks that do nothing, and no hook. */
const NOOP_PLUGIN = withTasksOf('nx:noop', '[]');

/** What the plugin's shape costs: a hook, a digest and a batch executor, none of which does anything. */
const IDLE_PLUGIN = `${withTasksOf('idle:task', "{ runtime: 'node -e 0' }")}
exports.preTasksExecution = () => {};
exports.task = async () => ({ success: true });
exports.batch = async ({ tasks }) =>
  Object.fromEntries(Object.keys(tasks).map((id) => [id, { success: true, terminalOutput: '' }]));
`;

const IDLE_TASK = {
  implementation: './index.js#task',
  batchImplementation: './index.js#batch',
  preferBatch: true,
  schema: './schema.json',
};

/** The same graph without the plugin's code: its first answers, played back. */
const RECORDED_PLUGIN = `
const fs = require('node:fs');
const recorded = (name, answer) => async (...args) => {
  const file = __dirname + '/' + name + '.json';
  if (!fs.existsSync(file)) fs.writeFileSync(file, JSON.stringify(await answer(require('datapatchbay/nx'))(...args)));
  return JSON.parse(fs.readFileSync(file, 'utf8'));
};
exports.createNodes = ['**/{datapatchbay,dataproduct}.yaml', recorded('nodes', (real) => real.createNodes[1])];
exports.createDependencies = recorded('edges', (real) => real.createDependencies);
`;

export const BASELINE_FILES = {
  'node_modules/noop/index.js': NOOP_PLUGIN,
  'node_modules/recorded/index.js': RECORDED_PLUGIN,
  'node_modules/idle/index.js': IDLE_PLUGIN,
  'node_modules/idle/package.json': JSON.stringify({ name: 'idle', executors: 'executors.json' }),
  'node_modules/idle/executors.json': JSON.stringify({ executors: { task: IDLE_TASK } }),
  'node_modules/idle/schema.json': JSON.stringify({ properties: {} }),
};
