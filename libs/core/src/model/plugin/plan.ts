import type { ValueMap } from '../../syntax/yaml/value.js';
import type { NamedProduct } from '../product.js';
import type { TableRule } from '../table.js';
import type { PythonCall, PythonCommand } from './python-call.js';
import type { Operator } from './runtime.js';
import type { Publication, SqlScript, Warehouse } from './warehouse.js';

interface StepBase {
  readonly id: string;
  /** The steps that must have succeeded. For `restore`, they must only have ended. */
  readonly after: readonly string[];
}

interface SqlStepBase extends StepBase {
  /** Written on demand, since validation needs none. */
  sql(): SqlScript;
}

/** `restore` exists under `publish: direct`, where a build may drop the views of the ports. */
export interface PortStep extends SqlStepBase {
  readonly kind: 'access' | 'restore' | 'publish';
}

export interface AuditStep extends SqlStepBase {
  readonly kind: 'audit';
  readonly table: string;
}

/** How a build leaves the orchestrator's process. */
export interface Launch {
  readonly operator: Operator;
  readonly image: string | undefined;
  readonly container: ValueMap;
  readonly command: PythonCommand;
}

export interface PlannedBuild extends StepBase {
  readonly kind: 'build';
  readonly tables: readonly string[];
  readonly needs: readonly string[];
  readonly call: PythonCall;
  /** True where its tables have no audit step. */
  readonly auditsItself: boolean;
  readonly compiledRules?: ReadonlyMap<TableRule, string>;
  readonly launch: Launch | undefined;
}

export type SqlStep = PortStep | AuditStep;
export type Step = SqlStep | PlannedBuild;

/** A port of another product that the product reads. */
export interface PlannedRead {
  readonly port: string;
  /** The folder of the product that offers it. */
  readonly product: string;
  /** Whether that product reads this one, directly or not. It looks far beyond the product, so only `render` may ask. */
  isCircular(): boolean;
}

/** One run of a product, in terms that no orchestrator owns. */
export interface Plan {
  readonly product: NamedProduct;
  /** By output port, its readers as roles. */
  readonly access: Publication['access'];
  readonly warehouse: Warehouse;
  /** `undefined` leaves the choice to the run-time. */
  readonly stateSchema: string | undefined;
  /** The name of the orchestrator's connection. */
  readonly connection: string;
  /** The name of the connection with the product's own login, if it has one. */
  readonly buildConnection: string | undefined;
  /** The `DPB_*` variables of every build. */
  readonly env: Readonly<Record<string, string>>;
  /** The different schedules of its source ports, each with the first port that has it. */
  readonly schedules: readonly { readonly cron: string; readonly port: string }[];
  readonly reads: readonly PlannedRead[];
  /** Each comes after those it waits for. */
  readonly steps: readonly Step[];
}
