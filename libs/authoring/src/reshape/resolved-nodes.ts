import { groupBy, memoize } from '#core';
import { textAt } from '../edit/yaml-file.js';
import { outerConfig, ownConfig } from './config.js';
import type { DbtNode, Layout } from './layout.js';
import type { Artifacts, ParsedNode } from './manifest.js';
import { hasJinja, isOff, mapOf, textOf } from './values.js';

/** One relation of a node. Only a model with versions has several. */
export interface ModelVersion {
  readonly node: DbtNode;
  readonly version: string | undefined;
  readonly isLatest: boolean;
  readonly isEnabled: boolean;
  readonly materialized: string;
  /** Its name in the private schema. */
  identifier: string;
  readonly parsed: ParsedNode | undefined;
}

/** How dbt builds each node. The manifest has resolved that; a node that it lacks goes by what the files say. */
export class ResolvedNodes {
  readonly versionsOf: (node: DbtNode) => ModelVersion[];
  private readonly byId = new Map<string, ModelVersion>();

  constructor(layout: Layout, artifacts: Artifacts | undefined) {
    const project = mapOf(artifacts?.manifest.metadata).project_name;
    const own = (artifacts?.nodes ?? []).filter(
      (node) => node.package === project && /^(?:model|seed|snapshot)$/.test(node.type),
    );
    const byName = groupBy(own, ({ name }) => name);
    this.versionsOf = memoize((node: DbtNode) => versionsOf(layout, node, byName.get(node.name) ?? []));
    for (const modelVersion of [...layout.nodes.values()].flatMap(this.versionsOf))
      if (modelVersion.parsed) this.byId.set(modelVersion.parsed.id, modelVersion);
  }

  /** The relation that a call names. */
  modelVersion(node: DbtNode, version?: string): ModelVersion | undefined {
    return this.versionsOf(node).find((each) => (version === undefined ? each.isLatest : each.version === version));
  }

  withId(id: string): ModelVersion | undefined {
    return this.byId.get(id);
  }

  isEnabled(node: DbtNode): boolean {
    return this.versionsOf(node).some(({ isEnabled }) => isEnabled);
  }

  /** What the manifest says that a node reads, also through calls whose arguments are computed. */
  parentsOf(node: DbtNode): ModelVersion[] {
    return this.versionsOf(node).flatMap(({ parsed }) =>
      (parsed?.parents ?? []).flatMap((id) => this.byId.get(id) ?? []),
    );
  }
}

function versionsOf(layout: Layout, node: DbtNode, inManifest: readonly ParsedNode[]): ModelVersion[] {
  const numbers = node.versions.map((version) => textAt(version, 'v'));
  const highest = numbers.toSorted((a, b) => String(a).localeCompare(String(b), 'en', { numeric: true })).at(-1);
  const latest = (node.entry && textAt(node.entry.map, 'latest_version')) ?? highest;
  const written = { ...outerConfig(layout, node), ...(node.kind !== 'seed' && ownConfig(node.files[0])) };
  return (numbers.length > 0 ? numbers : [undefined]).map((version) => {
    const parsed = inManifest.find((each) => each.version === version);
    const setting = (key: string): string | undefined => {
      const text = textOf(written[key]);
      // What a file states plainly is never out of date.
      return text !== undefined && !hasJinja(text) && version === undefined ? text : textOf(parsed?.config[key]);
    };
    const unresolved = /incremental/.test(String(written.materialized)) ? 'incremental' : 'view';
    return {
      node,
      version,
      isLatest: version === latest,
      isEnabled: parsed?.isEnabled ?? !isOff(written.enabled),
      materialized:
        node.kind === 'model' ? (setting('materialized') ?? (node.table ? 'table' : unresolved)) : node.kind,
      identifier: node.table?.name ?? setting('alias') ?? defaultIdentifier(node, version),
      parsed,
    };
  });
}

/** The name of a relation that has no alias. */
export function defaultIdentifier({ name }: DbtNode, version: string | undefined): string {
  return version ? `${name}_v${version.replaceAll('.', '_')}` : name;
}

/** Whether a rebuild cannot give back the rows that it holds. */
export function keepsHistory({ materialized }: ModelVersion): boolean {
  return !['view', 'table', 'ephemeral', 'seed', 'materialized_view'].includes(materialized);
}
