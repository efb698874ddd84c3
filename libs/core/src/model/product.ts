import type { Problem, Site } from '../syntax/problems/problem.js';
import type { BuildSettings, ProductSettings } from './settings.js';
import type { Mention, Table } from './table.js';
import type { Duration } from './time/duration.js';

export type { Duration };

export interface Reader extends Mention {
  /** Whether `name` is a warehouse role or a product's folder. */
  readonly kind: 'role' | 'product';
  readonly pii: boolean;
}

interface PortBase {
  /** The name of its folder. */
  readonly name: string;
  readonly dir: string;
  readonly file: string;
  /** False where `port.yaml` is missing or cannot be read. The port still exists. */
  readonly readable: boolean;
  readonly description: string | undefined;
  readonly settings: BuildSettings;
  readonly at: Site;
  /** Every table file, usable or not. */
  readonly tableFiles: readonly string[];
  /** The tables that have a name, by file. Their files are read on first use. */
  readonly tables: readonly Table[];
}

export type PortKind = 'schema' | 'table';

export interface OutputPort extends PortBase {
  readonly form: 'output';
  readonly kind: PortKind;
  readonly freshness: Duration | undefined;
  /** The items of `readers`, then those of `pii_readers`. */
  readonly readers: readonly Reader[];
  /** False where an unreadable file or an invalid value may hide a reader. */
  readonly readersKnown: boolean;
}

export interface SourceInput extends PortBase {
  readonly form: 'source';
  readonly kind: PortKind;
  readonly source: string | undefined;
  readonly schedule: string | undefined;
}

/** An entry of `uses`: a table of the port that is read, and some of its columns. */
export interface DeclaredUse extends Mention {
  readonly columns: readonly Mention[];
}

export interface ProductInput extends PortBase {
  readonly form: 'product';
  readonly from: string | undefined;
  /** `undefined` where the file does not say. */
  readonly uses: readonly DeclaredUse[] | undefined;
}

export type InputPort = SourceInput | ProductInput;
export type Port = OutputPort | InputPort;

/** What the naming templates make of a product's name and kind. */
export interface Names {
  readonly derived: string;
  readonly outputPort: string;
  readonly privateSchema: string;
  readonly publishedSchema: string;
  readonly role: string;
}

/** The items of `inputs` or `outputs` in `dataproduct.yaml`. */
export interface PortList {
  readonly items: readonly Mention[];
  /** False where an unreadable file or an invalid value may hide an item. */
  readonly complete: boolean;
  /** `undefined` where the key is absent. */
  readonly at: Site | undefined;
}

/** A product as far as its files can be used. Whatever is invalid is left out, and is among its `problems`. */
export interface Product {
  readonly folder: string;
  readonly dir: string;
  readonly file: string;
  /** False where `dataproduct.yaml` is missing or cannot be read. The product still exists. */
  readonly readable: boolean;
  readonly name: string | undefined;
  readonly kind: string | undefined;
  readonly owner: string | undefined;
  readonly technicalOwner: string | undefined;
  /** `null` where it is invalid. */
  readonly domain: string | undefined | null;
  readonly description: string | undefined;
  /** `undefined` while the name or the kind is missing or unknown. */
  readonly names: Names | undefined;
  readonly settings: ProductSettings;
  readonly listed: Readonly<Record<'inputs' | 'outputs', PortList>>;
  /** Each port folder, listed or not, by name. */
  readonly inputs: readonly InputPort[];
  readonly outputs: readonly OutputPort[];
  readonly at: Site;
  /** Missing and doubled files. Known without reading a table. */
  readonly layoutProblems: readonly Problem[];
  /** The tables of all ports, by file. This and what follows read the table files on first use. */
  readonly tables: readonly Table[];
  /** Tables whose `name` is missing or invalid, under their file's name, for the checks that need none. */
  readonly namelessTables: readonly Table[];
  /** False where a table file cannot be read or has no name, so that `tables` lacks one. */
  readonly tablesKnown: boolean;
  /** False where a missing or invalid value, in any of its files, kept something out of this model. */
  readonly complete: boolean;
  /** What reading its files found, apart from `layoutProblems`. */
  readonly problems: readonly Problem[];
}

export interface NamedProduct extends Product {
  readonly name: string;
  readonly kind: string;
  readonly names: Names;
}

export function isNamed(product: Product): product is NamedProduct {
  return product.names !== undefined;
}

/** With those that lack a name, which every check that does not need one still covers. */
export function everyTable({ tables, namelessTables }: Product): readonly Table[] {
  return namelessTables.length === 0 ? tables : [...tables, ...namelessTables];
}

/** The ports that the product names itself. A product input only repeats another's name, as one of unclear form may. */
export function ownPorts({ inputs, outputs }: Product): (OutputPort | SourceInput)[] {
  const sources = inputs.filter((port) => port.form === 'source');
  return [...sources.filter(({ source, schedule }) => (source ?? schedule) !== undefined), ...outputs];
}

/** The port's item in `dataproduct.yaml`; for one that is not listed, the list or the file. */
export function listingOf({ listed, at }: Product, port: Port): Site {
  const list = port.form === 'output' ? listed.outputs : listed.inputs;
  return list.items.find(({ name }) => name === port.name)?.at ?? list.at ?? at;
}
