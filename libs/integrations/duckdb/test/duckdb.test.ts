import { onTestFinished } from 'vitest';
import { openDuckdb, runScript } from '../../sql/test/engines.js';
import { duckdbBehaviour } from './behaviour.js';

duckdbBehaviour(async (file) => {
  const { execute, close } = await openDuckdb(file);
  onTestFinished(close);
  return { warehouse: 'duckdb', run: (script) => runScript(execute, script), as: () => execute };
});
