import type { Rule } from '../model/plugin/rule.js';
import { imageMissing } from './build/image-missing.js';
import { needsCycle } from './build/needs-cycle.js';
import { needsUnknown } from './build/needs-unknown.js';
import { onFailureInvalid } from './build/on-failure-invalid.js';
import { pluginUnknown } from './build/plugin-unknown.js';
import { derivedNames } from './names/derived-names.js';
import { domainUnknown } from './names/domain-unknown.js';
import { folderName } from './names/folder-name.js';
import { kindUnknown } from './names/kind-unknown.js';
import { nameDuplicate } from './names/name-duplicate.js';
import { nameTooLong } from './names/name-too-long.js';
import { nameUnusable } from './names/name-unusable.js';
import { portName } from './names/port-name.js';
import { snakeCase } from './names/snake-case.js';
import { tableDuplicate } from './names/table-duplicate.js';
import { freshnessTooShort } from './ports/freshness-too-short.js';
import { freshnessUnbacked } from './ports/freshness-unbacked.js';
import { inputUnknown } from './ports/input-unknown.js';
import { orchestratorMismatch } from './ports/orchestrator-mismatch.js';
import { piiNotCarried } from './ports/pii-not-carried.js';
import { portList } from './ports/port-list.js';
import { portTables } from './ports/port-tables.js';
import { productCycle } from './ports/product-cycle.js';
import { readerNotListed } from './ports/reader-not-listed.js';
import { readerUnknown } from './ports/reader-unknown.js';
import { scheduleInvalid } from './ports/schedule-invalid.js';
import { successorUnknown } from './ports/successor-unknown.js';
import { usesUnknown } from './ports/uses-unknown.js';

/** The rules that hold the model against itself. Executors and plugins bring their own. */
export const MODEL_RULES: readonly Rule[] = [
  kindUnknown,
  domainUnknown,
  snakeCase,
  nameUnusable,
  folderName,
  derivedNames,
  portName,
  nameTooLong,
  tableDuplicate,
  nameDuplicate,
  portList,
  portTables,
  scheduleInvalid,
  inputUnknown,
  usesUnknown,
  successorUnknown,
  readerNotListed,
  readerUnknown,
  freshnessTooShort,
  freshnessUnbacked,
  piiNotCarried,
  productCycle,
  orchestratorMismatch,
  needsUnknown,
  needsCycle,
  pluginUnknown,
  imageMissing,
  onFailureInvalid,
];
