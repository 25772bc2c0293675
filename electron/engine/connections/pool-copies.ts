import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { WorkspaceCalls } from '../../../core/api/workspace.ts';
import { fileError } from '../workspace/file-errors.ts';
import { decoded } from '../workspace/encodings.ts';

const PREFIX = 'opened-';

/** The window can read only the pools folder, so a file that the user opens is copied there, as UTF-8. */
export function poolCopyCalls(home: string): Pick<WorkspaceCalls, 'copyPoolFile' | 'discardPoolCopies'> {
  const folder = join(home, 'pools');
  return {
    async copyPoolFile(path) {
      const file = `${PREFIX}${randomUUID()}.ads`;
      const copy = join(folder, file);
      try {
        const { mtimeMs } = await stat(path);
        await mkdir(folder, { recursive: true });
        await pipeline(decoded(createReadStream(path)), createWriteStream(copy));
        return { path, file, savedAt: mtimeMs };
      } catch (error) {
        await rm(copy, { force: true });
        throw fileError(error, path, 'read');
      }
    },
    async discardPoolCopies({ except }) {
      for (const file of await readdir(folder).catch(() => [])) {
        if (file.startsWith(PREFIX) && file !== except) await rm(join(folder, file)).catch(() => {});
      }
    },
  };
}
