/** The names that a file may have, the usual one first. */
export type Spellings = readonly [string, string];

function spellingsOf(stem: string): Spellings {
  return [`${stem}.yaml`, `${stem}.yml`];
}

export const ROOT_FILES: Spellings = spellingsOf('datapatchbay');
export const PRODUCT_FILES: Spellings = spellingsOf('dataproduct');
export const PORT_FILES: Spellings = spellingsOf('port');
