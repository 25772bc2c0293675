import { accessPointKey, type Connection } from '../../../core/api/connections.ts';
import { mappingProblem } from '../../../core/plan/mappings.ts';
import { followSite } from '../../../core/presets/follow.ts';
import { OWN_NAME } from '../../../core/presets/presets.ts';
import type { Platform } from '../../../core/submit/world.ts';
import type { ConnectionStore } from '../store/connection-store.ts';
import type { Database } from '../store/database.ts';
import { Remembered } from '../store/remembered.ts';

/** A connection of the site's for one user and computer. Windows ignores the case of a name, and access points don't. */
export function personal(preset: Connection, ownName: string, platform: Platform): Connection {
  if (preset.kind === 'local') return preset;
  const fill = (text: string): string =>
    text.replaceAll(OWN_NAME, () => (platform === 'win32' ? ownName.toLowerCase() : ownName));
  const mappings = preset.mappings?.filter((mapping) => !mappingProblem(mapping, platform));
  return {
    ...preset,
    user: fill(preset.user),
    jump: preset.jump && fill(preset.jump),
    mappings: mappings?.length ? mappings : undefined,
  };
}

/**
 * Saves the site's new connections among the user's, and passes on its changes to the others. One that the user has
 * removed stays away. Gives the names of those that now lead somewhere else.
 */
export function adoptConnections(database: Database, store: ConnectionStore, presets: Connection[]): string[] {
  const remembered = new Remembered(database);
  const keyOf = ({ name }: Connection): string => `siteConnection ${name.toLowerCase()}`;
  const isNews = (preset: Connection): boolean => remembered.get(keyOf(preset)) !== JSON.stringify(preset);
  // The usual start writes nothing, and so waits for no other process.
  if (!presets.some(isNews)) return [];

  const adopt = database.transaction(() =>
    presets.filter(isNews).flatMap((preset) => {
      const before = remembered.get(keyOf(preset));
      const saved = store.find(preset.name);
      remembered.set(keyOf(preset), JSON.stringify(preset));
      if (!saved && !before) store.save(preset);
      if (!saved || !before) return [];
      const next = followSite(saved, JSON.parse(before), preset);
      store.save(next, saved.name);
      return accessPointKey(next) === accessPointKey(saved) ? [] : [saved.name];
    }),
  );
  return adopt.immediate();
}
