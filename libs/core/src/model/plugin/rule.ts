import type { Problem, RuleInfo, Violation } from '../../syntax/problems/problem.js';
import type { Repo } from '../repo.js';
import type { ProductContext } from './executor.js';

export type { Violation };

export interface RuleContext extends ProductContext {
  /** Unless the rule's scope is `repo`, it may look only at what its product's Nx task has as inputs. */
  readonly repo: Repo;
}

/**
 * One rule: its id, default severity, documentation and check. A check gives violations of its own rule, and may pass
 * on a finished problem, such as that of a file that does not parse. It must reach everything through its argument,
 * which is how the cache learns what the result depends on.
 */
export interface Rule extends RuleInfo {
  /** Whether `rules` in the root file may lower this error. Every warning can be switched off. */
  readonly lowerable?: true;
  /**
   * Holds `checkProduct` back until it can be judged: `plan` until the product's YAML has no error, and `generated`
   * until a pipeline can be made of it too.
   */
  readonly stage?: 'plan' | 'generated';
  /** Called for each product. Its result is cached for each. */
  checkProduct?(context: RuleContext): Iterable<Violation | Problem>;
  /** Called once. The aggregate task reports its result, whatever the scope. */
  checkRepo?(repo: Repo): Iterable<Violation | Problem>;
}
