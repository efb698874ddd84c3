export { type ConnectOptions, connect } from './connect.js';
export type { Proposal } from './draft.js';
export { importDbtProject } from './from-dbt/index.js';
export { type InitOptions, init } from './init/index.js';
export { type Answers, missingAnswers, type Question, questionsFor } from './product/questions.js';
export { newProduct } from './product/scaffold.js';
export { upgrade } from './upgrade/index.js';
