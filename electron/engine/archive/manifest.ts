// What an exported study says of itself, beside its submit file. Paths start at that file's folder.
import * as v from 'valibot';
import { count } from '../../../core/amounts.ts';
import { PerchError } from '../../../core/errors.ts';
import { progressSchema } from '../../../core/study/submission.ts';
import { isAbsolute } from '../../../core/submit/paths.ts';

/** No folder that is sent takes a file of such a name along. */
export const MANIFEST = '.perch-export.json';

const FORMAT = 1;
const text = v.string();
/** Merely looking at a whole path could reach another computer. */
const way = v.pipe(
  text,
  v.check((path) => !isAbsolute(path)),
);

const runSchema = v.object({
  /** Its case's, in lower case, since the colleague's system may ignore letter case. */
  key: text,
  /** Its place in the submit file, and the `$(Process)` and `$(ItemIndex)` that it ran with. */
  index: count,
  numbers: v.tuple([count, count]),
  cluster: count,
  procId: count,
  progress: v.object({ ...progressSchema.entries, state: v.picklist(['succeeded', 'failed', 'removed']) }),
  /** `home` is where HTCondor would have put the file at `path`. A filled deck has its name. */
  files: v.array(v.object({ path: way, home: way, digest: text, deck: v.optional(text) })),
});
export type ExportedRun = v.InferOutput<typeof runSchema>;

const manifestSchema = v.object({
  format: v.literal(FORMAT),
  /** The submit file's name. */
  file: text,
  name: text,
  note: text,
  /** All that the runs were made from, the submit file included. */
  inputs: v.array(v.tuple([way, text])),
  runs: v.array(runSchema),
});
export type Manifest = v.InferOutput<typeof manifestSchema>;

export const manifestText = (manifest: Omit<Manifest, 'format'>): string =>
  JSON.stringify({ format: FORMAT, ...manifest });

export function readManifest(json: string): Manifest {
  const read = v.safeParse(v.pipe(text, v.parseJson(), manifestSchema), json);
  if (read.success) return read.output;
  const message = `${MANIFEST} is damaged, or comes from a newer Perch. Update Perch, or have the study exported again.`;
  throw new PerchError('bad-archive', message);
}
