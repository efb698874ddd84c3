import type { TypeSystem } from '#core';

/** A bare `float` has 4 bytes, and all text is one type. */
export const types: TypeSystem = {
  spellings: {
    tinyint: ['int1'],
    smallint: ['short', 'int16'],
    integer: ['signed', 'int32'],
    bigint: ['long', 'int64'],
    hugeint: ['int128'],
    real: ['float'],
    'double precision': ['double'],
    boolean: ['logical'],
    varchar: ['text', 'string', 'char', 'character', 'bpchar'],
    timestamp: ['datetime'],
    blob: ['bytea', 'binary', 'varbinary'],
  },
  defaultSizes: { numeric: [18, 3] },
};
