export { stageFile, sweepStagedFiles } from './compile/generate/atomic-file.js';
export { committedChanges } from './compile/generate/committed.js';
export * from './compile/generate/header.js';
export { pipelineFiles, pipelinePath } from './compile/generate/pipelines.js';
export { RUNTIME_FOLDER, runtimePaths } from './compile/generate/runtime.js';
export { sharedFiles, staleSharedFiles } from './compile/generate/shared.js';
export { writeChanges } from './compile/generate/writer.js';
export * from './compile/plan/index.js';
export * from './compile/quote/sql.js';
export { generatedOrphan } from './compile/rules/generated-orphan.js';
export * from './engine/index.js';
export { generationBlockers } from './generation/blockers.js';
export * from './generation/generate.js';
export { rolesRequest } from './generation/roles.js';
export * from './graph/index.js';
export { contextOf } from './model/context.js';
export * from './model/derived.js';
export { BUILD_KEYS } from './model/load/cascade.js';
export type { IntegrationSource } from './model/load/registry.js';
export { loadRepo, repoEngine } from './model/load/repo.js';
export { FORMAT_RULES } from './model/load/rules.js';
export { readTableFile } from './model/load/table.js';
export {
  buildConnectionOf,
  deriveNames,
  enforcesSnakeCase,
  isSnakeCase,
  placeholdersOf,
  renderName,
} from './model/naming.js';
export type * from './model/plugin/executor.js';
export type * from './model/plugin/integration.js';
export type * from './model/plugin/migration.js';
export type { Rule, RuleContext } from './model/plugin/rule.js';
export type * from './model/plugin/setup.js';
export type * from './model/plugin/sql-dialect.js';
export * from './model/plugin/warehouse.js';
export * from './model/product.js';
export * from './model/python-reference.js';
export { kindOf, type QualityRule, termsOf } from './model/quality/index.js';
export type * from './model/repo.js';
export { schemas } from './model/schema/compiled.js';
export { FILE_KINDS, type FileKind } from './model/schema/json-schema.js';
export * from './model/select.js';
export type * from './model/settings.js';
export type * from './model/table.js';
export { isDate } from './model/time/calendar.js';
export { analyseSchedule } from './model/time/cron-gap.js';
export * from './model/type-family.js';
export { nameDuplicate } from './rules/names/name-duplicate.js';
export { duplicatesAmong, tableDuplicate } from './rules/names/table-duplicate.js';
export { productCycle } from './rules/ports/product-cycle.js';
export * from './syntax/collections.js';
export * from './syntax/error.js';
export { checkoutOf } from './syntax/files/checkout.js';
export { decodeText } from './syntax/files/decode.js';
export { diskTree, liveDiskTree, withSteadyListings } from './syntax/files/disk-tree.js';
export type * from './syntax/files/file-tree.js';
export { findRoot } from './syntax/files/find-root.js';
export { PRODUCT_FILES, ROOT_FILES } from './syntax/files/names.js';
export { overlay } from './syntax/files/overlay.js';
export * from './syntax/files/paths.js';
export { readBytes, scanFile } from './syntax/files/read.js';
export * from './syntax/files/walk.js';
export * from './syntax/lazy.js';
export * from './syntax/problems/problem.js';
export * from './syntax/problems/report.js';
export { lineFinder } from './syntax/text/lines.js';
export * from './syntax/text/wording.js';
export { parseYaml, readYaml } from './syntax/yaml/parse.js';
export * from './syntax/yaml/value.js';
export * from './syntax/yaml/writing.js';
export { rulesOf } from './validation/rule-list.js';
export { validateAggregate, validateProduct, validateRepo } from './validation/validate.js';
export { type ValidateOptions, validationOf } from './validation/validation.js';
