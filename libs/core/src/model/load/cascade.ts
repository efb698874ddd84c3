import type { Site } from '../../syntax/problems/problem.js';
import type { BuildSettings, Level, Setting } from '../settings.js';

/** What one level writes: `null` for an invalid value. The whole is `null` where it cannot be read. */
type Written<S> = { readonly [K in keyof S]?: (S[K] extends Setting<infer T> ? T : never) | null } | null;

/** The nearest level wins, except over an environment. */
export function override<T>(inherited: Setting<T>, written: T | null | undefined, level: Level, at: Site): Setting<T> {
  if (written === undefined || inherited.level === 'environment') return inherited;
  return { value: written ?? inherited.value, level, at, known: written !== null };
}

export function cascade<S extends object>(keys: readonly (keyof S & string)[]) {
  return (inherited: S, written: Written<S> | undefined, level: Level, at: Site): S => {
    let resolved = inherited;
    for (const key of keys) {
      const value = written === null ? null : written?.[key];
      if (value === undefined) continue;
      resolved = { ...resolved, [key]: override(inherited[key] as Setting<unknown>, value, level, at.child(key)) };
    }
    return resolved;
  };
}

export const BUILD_KEYS = ['executor', 'runtime', 'image', 'container', 'severity'] as const;

/** A level that sets nothing shares its parent's object. */
export const cascadeBuildSettings = cascade<BuildSettings>(BUILD_KEYS);
