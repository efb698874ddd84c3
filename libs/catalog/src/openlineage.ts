import { groupBy, unique } from '#core';
import type { Catalog, CatalogProduct, CatalogRelation, CatalogTable } from './format.js';

export interface OpenLineageOptions {
  /** The warehouse, as the receiving tool knows it, such as `postgres://db.example.com:5432`. */
  readonly namespace: string;
  /** What goes before `schema.table` in a dataset's name. */
  readonly database?: string | undefined;
  readonly eventTime: string;
  /** A URI for the program that made the events. */
  readonly producer: string;
}

const SPEC = 'https://openlineage.io/spec';
const JOB_NAMESPACE = 'datapatchbay';

const TRANSFORMATIONS = {
  copied: { type: 'DIRECT', subtype: 'IDENTITY' },
  derived: { type: 'DIRECT', subtype: 'TRANSFORMATION' },
  counted: { type: 'DIRECT', subtype: 'AGGREGATION', masking: true },
  filter: { type: 'INDIRECT', subtype: 'FILTER' },
} as const;

/** A relation, or a port's view of one. */
interface Dataset extends Pick<CatalogRelation, 'name' | 'reads' | 'filters' | 'columns' | 'reason'> {
  readonly product: CatalogProduct | undefined;
  readonly table: CatalogTable | undefined;
  /** `undefined` where nothing in the repo builds it. */
  readonly jobType: string | undefined;
}

function datasetsOf({ products, relations }: Catalog): Dataset[] {
  const byFolder = groupBy(products, ({ folder }): string | undefined => folder);
  return relations.flatMap((relation): Dataset[] => {
    const [product] = byFolder.get(relation.product) ?? [];
    const table = product?.tables.find((one) => one.relation === relation.name);
    const built = { ...relation, product, table, jobType: relation.kind === 'source' ? undefined : relation.kind };
    if (relation.published_as === undefined || table === undefined) return [built];
    const columns = table.columns.map(({ name }) => ({
      name,
      from: [{ relation: relation.name, column: name, flow: 'copied' as const }],
    }));
    const view = { name: relation.published_as, reads: [relation.name], filters: [], columns };
    return [built, { ...view, product, table, jobType: 'view' }];
  });
}

class Events {
  constructor(private readonly options: OpenLineageOptions) {}

  of(dataset: Dataset): object[] {
    const described = { ...this.id(dataset.name), facets: this.datasetFacets(dataset) };
    const datasetEvent = this.event('DatasetEvent', { dataset: described });
    if (dataset.jobType === undefined) return [datasetEvent];
    const job = { namespace: JOB_NAMESPACE, name: dataset.name, facets: this.jobFacets(dataset, dataset.jobType) };
    const inputs = unique(dataset.reads).map((name) => this.id(name));
    return [datasetEvent, this.event('JobEvent', { job, inputs, outputs: [described] })];
  }

  private event(kind: string, content: object): object {
    const { eventTime, producer } = this.options;
    return { eventTime, producer, schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/${kind}`, ...content };
  }

  private id(relation: string): { namespace: string; name: string } {
    const { namespace, database } = this.options;
    return { namespace, name: database === undefined ? relation : `${database}.${relation}` };
  }

  private facet(name: string, version: string, content: object): object {
    const _schemaURL = `${SPEC}/facets/${version}/${name}.json#/$defs/${name}`;
    return { _producer: this.options.producer, _schemaURL, ...content };
  }

  private ownership(facet: string, { product }: Dataset): object | undefined {
    const owners = [
      { name: product?.owner, type: 'BUSINESS_OWNER' },
      { name: product?.technical_owner, type: 'TECHNICAL_OWNER' },
    ].filter(({ name }) => name !== undefined);
    return owners.length > 0 ? this.facet(facet, '1-0-1', { owners }) : undefined;
  }

  private jobFacets(dataset: Dataset, jobType: string): object {
    const description = `Its lineage is not wholly known: ${dataset.reason}.`;
    const type = { processingType: 'BATCH', integration: 'DATAPATCHBAY', jobType: jobType.toUpperCase() };
    return {
      jobType: this.facet('JobTypeJobFacet', '2-0-4', type),
      ownership: this.ownership('OwnershipJobFacet', dataset),
      documentation: dataset.reason && this.facet('DocumentationJobFacet', '1-1-0', { description }),
    };
  }

  private datasetFacets(dataset: Dataset): object {
    const { table } = dataset;
    const fields = table
      ? table.columns.map(({ name, type, description }) => ({ name, type, description }))
      : dataset.columns.filter(({ name }) => name !== '*').map(({ name }) => ({ name }));
    const tags = table?.columns
      .filter(({ pii }) => pii)
      .map(({ name }) => ({ key: 'pii', value: 'true', field: name }));
    const { description } = table ?? {};
    return {
      schema: fields.length > 0 ? this.facet('SchemaDatasetFacet', '1-2-0', { fields }) : undefined,
      documentation: description && this.facet('DocumentationDatasetFacet', '1-1-0', { description }),
      ownership: this.ownership('OwnershipDatasetFacet', dataset),
      tags: tags?.length ? this.facet('TagsDatasetFacet', '1-0-0', { tags }) : undefined,
      columnLineage: this.columnLineage(dataset),
    };
  }

  private columnLineage({ columns, filters }: Dataset): object | undefined {
    const inputFields = (
      origins: readonly { relation: string; column: string; flow?: keyof typeof TRANSFORMATIONS }[],
    ) =>
      origins
        .filter(({ column }) => column !== '*')
        .map(({ relation, column, flow = 'filter' }) => ({
          ...this.id(relation),
          field: column,
          transformations: [TRANSFORMATIONS[flow]],
        }));
    const traced = columns.filter(({ name, from }) => name !== '*' && from.length > 0);
    if (traced.length + filters.length === 0) return undefined;
    const fields = Object.fromEntries(traced.map(({ name, from }) => [name, { inputFields: inputFields(from) }]));
    return this.facet('ColumnLineageDatasetFacet', '1-2-0', { fields, dataset: inputFields(filters) });
  }
}

/** Static lineage: a dataset event for each table and view, and a job event for each that the repo builds. */
export function openLineageEvents(catalog: Catalog, options: OpenLineageOptions): object[] {
  const events = new Events(options);
  return datasetsOf(catalog).flatMap((dataset) => events.of(dataset));
}
