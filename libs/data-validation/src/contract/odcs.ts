import { inconclusive } from '../report/diagnostic.js';
import type { Asset, Contract } from './model.js';
import { rejectNearMisses } from './near-miss.js';
import type { Node } from './node.js';
import { readPolicy, rejectMisplacedPolicies } from './odcs-custom-properties.js';
import { readRelationships } from './odcs-relationships.js';
import { descendants, readSchemaObjects } from './odcs-schema.js';
import { readServers } from './odcs-servers.js';

function minorVersionOf(root: Node): number | undefined {
  const node = root.get('apiVersion');
  const [, minor] = /^v?3\.([0-2])(\.\d+)?$/.exec(node.text() ?? '') ?? [];
  return minor === undefined ? node.mustBe('an ODCS version from v3.0.0 to v3.2.x') : Number(minor);
}

export function readOdcs(root: Node, server: string | undefined): Contract {
  if (root.get('kind').value !== 'DataContract') root.get('kind').mustBe("'DataContract'");
  rejectNearMisses(root, { decisive: ['schema', 'servers'], lookalikes: ['$schema'] });
  const minorVersion = minorVersionOf(root);
  if (minorVersion === undefined) return { assets: [], relationships: [] };
  const objects = readSchemaObjects(root, minorVersion);
  for (const node of [root, ...objects.flatMap(descendants).map(({ node }) => node)]) rejectMisplacedPolicies(node);
  const bind = readServers(root, server);
  const parts = objects.map((object) => {
    const { relationships, unsupported } = readRelationships(object, objects);
    const asset: Asset = {
      name: object.name,
      aliases: object.id === undefined ? [object.column.name] : [object.id, object.column.name],
      isApplicable: true,
      columns:
        object.children.length > 0
          ? (object.column.type?.fields ?? object.children.map(({ column }) => column))
          : inconclusive(
              'SCHEMA_MISSING',
              "the schema object has no 'properties' to hold a file against; declare them",
            ),
      policy: readPolicy(object.node),
      binding: bind(object.name),
      unsupported,
    };
    return { asset, relationships };
  });
  return {
    assets: parts.map(({ asset }) => asset),
    relationships: parts.flatMap(({ relationships }) => relationships),
  };
}
