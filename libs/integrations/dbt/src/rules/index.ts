import type { Rule } from '#core';
import { buildKey } from './build-key.js';
import { declaredTwice } from './declared-twice.js';
import { deprecatedRead } from './deprecated-read.js';
import { fileStale } from './file-stale.js';
import { manifest } from './manifest.js';
import { manifestStale } from './manifest-stale.js';
import { modelDisabled } from './model-disabled.js';
import { modelDuplicate } from './model-duplicate.js';
import { modelMissing } from './model-missing.js';
import { modelName } from './model-name.js';
import { needed } from './needed.js';
import { orphan } from './orphan.js';
import { paths } from './paths.js';
import { piiLeak } from './pii-leak.js';
import { piiMaskedRead } from './pii-masked-read.js';
import { piiUnverified } from './pii-unverified.js';
import { privateRef } from './private-ref.js';
import { privateSource } from './private-source.js';
import { projectMissing } from './project-missing.js';
import { pythonFile } from './python-file.js';
import { runtime } from './runtime.js';
import { schemaMacro } from './schema-macro.js';
import { schemaUnmanaged } from './schema-unmanaged.js';
import { sourceNoInput } from './source-no-input.js';
import { sqlContractColumns } from './sql-contract-columns.js';
import { sqlPrivateRead } from './sql-private-read.js';
import { sqlUnknownColumn } from './sql-unknown-column.js';

export const DBT_RULES: readonly Rule[] = [
  buildKey,
  modelMissing,
  pythonFile,
  modelName,
  modelDuplicate,
  runtime,
  needed,
  projectMissing,
  fileStale,
  paths,
  declaredTwice,
  manifest,
  privateRef,
  sourceNoInput,
  privateSource,
  manifestStale,
  schemaMacro,
  schemaUnmanaged,
  orphan,
  modelDisabled,
  piiLeak,
  piiUnverified,
  piiMaskedRead,
  sqlPrivateRead,
  sqlUnknownColumn,
  sqlContractColumns,
  deprecatedRead,
];
