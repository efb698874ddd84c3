import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { CatalogRelation } from '#catalog';
import { lazy } from '#core';
import { Lineage } from '../model/lineage.js';
import type { Platform } from '../model/platform.js';

/** Set by lineage.js. */
declare const dpbRelations: readonly CatalogRelation[];

export const PlatformContext = createContext<Platform | undefined>(undefined);

export function usePlatform(): Platform {
  const platform = useContext(PlatformContext);
  if (platform === undefined) throw new Error('The page has no data.');
  return platform;
}

type Loaded = Lineage | 'loading' | 'missing';
let loaded: Loaded = 'loading';

const loadLineage = lazy(
  () =>
    new Promise<Loaded>((resolve) => {
      const script = Object.assign(document.createElement('script'), { src: 'lineage.js' });
      script.addEventListener('load', () => resolve(new Lineage(dpbRelations)));
      script.addEventListener('error', () => resolve('missing'));
      document.head.append(script);
    }),
);

/** The lineage is half of the data, and most views need none of it. */
export function useLineage(): Loaded {
  const [lineage, setLineage] = useState(loaded);
  useEffect(() => {
    loadLineage().then((result) => {
      loaded = result;
      setLineage(result);
    });
  }, []);
  return lineage;
}
