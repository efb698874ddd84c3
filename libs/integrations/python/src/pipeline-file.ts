import {
  type ModuleParts,
  type Plan,
  type PythonValue,
  pythonCall,
  pythonLiteral,
  pythonModule,
  pythonName,
  type SqlStep,
} from '#core';
import { RUN_SQL } from '../../sql/src/index.js';
import template from './constants.py.ejs';
import { NamedTexts } from './named-texts.js';
import stepsSource from './steps.py';

const STATEMENT_NAME = /^-- ([a-z_]+): /;

/** The script of a step, in a file that `pipelineFile` writes. */
export function sqlOf(step: SqlStep): PythonValue {
  return pythonName(`SQL[${pythonLiteral(step.id)}]`);
}

function scriptOf(step: SqlStep, texts: NamedTexts): PythonValue {
  return step.sql().map((transaction) => ({
    ...transaction,
    statements: transaction.statements.map((statement) => {
      const name = STATEMENT_NAME.exec(statement)?.[1];
      return name ? texts.constant(`SQL_${name.toUpperCase()}`, statement) : statement;
    }),
  }));
}

/** Surrounds an orchestrator's own code with what every pipeline has: the step runners, `PRODUCT` and `SQL`. */
export function pipelineFile(
  plan: Plan,
  pathToRoot: string,
  own: ModuleParts & { body: string },
  texts = new NamedTexts(),
): string {
  const product = pythonCall('Product', [], {
    folder: plan.product.folder,
    repo_root: pythonName('REPO_ROOT'),
    connection: plan.connection,
    single_process: plan.warehouse.singleProcess,
    env: plan.env,
  });
  const sql = Object.fromEntries(
    plan.steps.flatMap((step) => (step.kind === 'build' ? [] : [[step.id, scriptOf(step, texts)]])),
  );
  const builders = plan.steps.flatMap((step) => (step.kind === 'build' && !step.launch ? step.call.source : []));
  return pythonModule({
    ...own,
    sources: [RUN_SQL, stepsSource, ...builders, ...own.sources],
    body: `${template({ pathToRoot, product, texts: texts.all(), sql }, pythonLiteral)}\n${own.body}`,
  });
}
