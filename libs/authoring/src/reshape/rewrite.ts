import { type Call, callText, choiceText, rewriteCalls, type Template, templatesIn } from './calls.js';
import { type DbtNode, NO_PRODUCT, ownerOf } from './layout.js';
import { publicTable } from './publish.js';
import { callersOf, sharedTemplates, targetOf } from './reads.js';
import { productAt, type Reshaping } from './reshaping.js';

/** How a node is named by its own product, and by any other. */
function spellings(work: Reshaping, target: DbtNode, { quote, version }: Call): { own: string; others?: string } {
  const modelVersion = work.resolved.modelVersion(target, version);
  const table = modelVersion && publicTable(work, modelVersion);
  const own =
    target.kind === 'table'
      ? callText('source', [productAt(work.repo, ownerOf(target)).names.privateSchema, target.name], quote)
      : callText('ref', [target.name], quote, version);
  return { own, others: table?.port && callText('source', [table.port, table.name], quote) };
}

function rewrite(work: Reshaping, template: Template, users: ReadonlySet<string>): void {
  rewriteCalls(template, (call) => {
    const target = targetOf(work.layout, call);
    if (target === undefined || ownerOf(target) === NO_PRODUCT) return undefined;
    const owner = ownerOf(target);
    const { own, others } = spellings(work, target, call);
    const written = template.text.slice(call.start, call.end);
    // A call that means the same stays as it was typed.
    const unless = (text: string): string | undefined => {
      const isSame = text.startsWith('ref')
        ? written.startsWith('ref')
        : text === callText(call.function, call.names, call.quote);
      return isSame ? undefined : text;
    };
    if (others === undefined) return unless(own);
    // Outside the products ref() is allowed, and needs no port to be declared as a source.
    if (users.size === 0) return unless(others) && unless(own);
    if (!users.has(owner)) return unless(others);
    return users.size === 1 ? unless(own) : choiceText(productAt(work.repo, owner).dir, own, others, call.quote);
  });
}

/** Makes each call a `ref()` within a product, and a `source()` from one product to another. */
export function rewriteReads(work: Reshaping): void {
  const { layout } = work;
  const shared = sharedTemplates(layout);
  const users = new Map<Template, Set<string>>([...shared.values()].flat().map((template) => [template, new Set()]));
  for (const { part, templates } of callersOf(layout, shared)) {
    for (const template of templates) users.set(template, (users.get(template) ?? new Set()).add(part.owner));
  }
  const outside = [
    ...layout.code.filter((file) => file.owner === NO_PRODUCT && file.kind !== 'seed' && !users.has(file)),
    ...layout.entries
      .filter(({ owner, section }) => owner === NO_PRODUCT || section === 'exposures')
      .flatMap(({ map }) => templatesIn(map)),
  ];
  for (const template of outside) rewrite(work, template, new Set());
  for (const [template, owners] of users) rewrite(work, template, owners);
}
