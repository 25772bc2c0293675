import type { PresetCalls, SiteFile } from '../../../core/api/presets.ts';
import type { Platform } from '../../../core/submit/world.ts';
import { ownTemplatesSchema } from '../../../core/templates.ts';
import type { Logins } from '../connections/logins.ts';
import type { PoolSnapshots } from '../connections/pool-snapshots.ts';
import type { ConnectionStore } from '../store/connection-store.ts';
import type { Database } from '../store/database.ts';
import { Remembered } from '../store/remembered.ts';
import { adoptConnections, personal, restoreConnections } from './adopt.ts';

interface Parts {
  database: Database;
  connections: ConnectionStore;
  logins: Logins;
  snapshots: PoolSnapshots;
}

/** Puts a site file into effect, and gives the calls about it. */
export async function usePresets(file: SiteFile, parts: Parts): Promise<PresetCalls> {
  const { database, connections, logins, snapshots } = parts;
  const presets = file.presets.connections.map((each) => personal(each, logins.ownName, process.platform as Platform));
  for (const moved of adoptConnections(database, connections, presets)) {
    await snapshots.discard(moved.name);
    await logins.forgetSecrets(moved);
  }

  return {
    siteFile: async () => file,
    restoreSiteConnections: async () => restoreConnections(connections, presets),
    async exportSiteFile(request) {
      const { exportSiteFile } = await import('./export.ts');
      const ownTemplates = new Remembered(database).get('templates', ownTemplatesSchema) ?? [];
      return exportSiteFile(request, { site: file.presets, connections: connections.list(), ownTemplates, logins });
    },
  };
}
