import { readFile } from 'node:fs/promises';
import { basename, dirname, join, posix, resolve } from 'node:path';
import type { ArchiveCalls } from '../../../core/api/archive.ts';
import type { ResultCalls } from '../../../core/api/results.ts';
import type { StudyCalls } from '../../../core/api/studies.ts';
import { PerchError } from '../../../core/errors.ts';
import { formerStudy } from '../lifecycle/results/moved-study.ts';
import { followFolder } from '../store/follow-folder.ts';
import { keyOf } from '../store/ledger.ts';
import { workbookOf } from '../table/export.ts';
import type { Tables } from '../table/tables.ts';
import { adopt } from './adopt.ts';
import { gather, writeStudy, type Tools } from './export.ts';
import { MANIFEST, readManifest } from './manifest.ts';
import { unpackZip } from './zip.ts';

export function archiveCalls(tools: Tools, tables: Tables, studies: StudyCalls & ResultCalls): ArchiveCalls {
  /** Gives a renamed or moved file its history back, and says so. */
  async function followMove(file: string): Promise<string | undefined> {
    const { database, history, parts } = tools.tracker;
    const former = formerStudy(database, file, (await parts.files.read(file)).text);
    if (!former) return undefined;
    if (keyOf(dirname(former.file)) === keyOf(dirname(file))) followFolder(database, former.file, file);
    else await studies.relocateFolder({ submission: former.submission, to: dirname(file) });
    history.announce(former.submission);
    return `This study was ${former.file}. It keeps its runs.`;
  }

  return {
    weighExport: async (file) => (await gather(tools, file)).contents,

    async exportStudy({ file, path, withResults }) {
      const whole = await gather(tools, file);
      const results = { files: 0, bytes: 0, cases: 0 };
      const bare = { ...whole, results: new Map(), runs: [], contents: { ...whole.contents, results } };
      const gathering = withResults ? whole : bare;
      const study = await studies.studyOf(whole.file);
      const workbook = gathering.runs.length ? await workbookOf(await tables.read(whole.file), {}) : undefined;
      const extras = { name: study?.isNamed ? study.name : '', note: study?.note ?? '', workbook };
      await writeStudy(tools, gathering, extras, resolve(path));
      return gathering.contents;
    },

    async unpackStudy({ path, folder }) {
      let manifest = '';
      const made = await unpackZip(resolve(path), resolve(folder), (names) => {
        manifest = names.find((name) => posix.basename(name) === MANIFEST) ?? '';
        if (manifest) return;
        const message = `${basename(path)} is not a study that Perch exported. Unpack it yourself, and open its submit file.`;
        throw new PerchError('bad-archive', message);
      });
      const { file } = readManifest(await readFile(join(made, manifest), 'utf8'));
      return join(made, dirname(manifest), basename(file));
    },

    async adoptRuns(name) {
      const file = resolve(name);
      if (tools.standings.records.store.submissionsOf(file).length) return undefined;
      const note = await followMove(file);
      if (note) return { submission: null, note };
      const json = await readFile(join(dirname(file), MANIFEST), 'utf8').catch(() => undefined);
      const manifest = json === undefined ? undefined : readManifest(json);
      if (!manifest?.runs.length || keyOf(manifest.file) !== keyOf(basename(file))) return undefined;
      const adoption = await adopt(tools, file, manifest);
      if (adoption.submission === null) return adoption;
      await studies.labelEntry({ entry: file, label: { name: manifest.name, note: manifest.note } });
      tools.tracker.history.announce(adoption.submission);
      return adoption;
    },
  };
}
