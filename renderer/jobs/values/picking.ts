import { mount, unmount } from 'svelte';
import type { Run } from '../../../core/study/standing.ts';
import type { Document } from '../../documents/document.svelte.ts';
import { readStudy } from '../../documents/edit-study.svelte.ts';
import { save } from '../../documents/files.ts';
import { perch } from '../../state/bridge.ts';
import { attempt } from '../../state/notices.svelte.ts';
import { isDialogOpen } from '../../ui/Dialog.svelte';

export interface PickRequest {
  /** The study's submit file. */
  file: string;
  /** Otherwise the first case that succeeded. */
  run?: Run | null;
  /** `output`, `error`, or a file's name from the job's folder. */
  resultName?: string;
  /** The end of that file, while the job is still writing it. */
  liveText?: string;
  /** The name of a value to edit, instead of adding one. */
  edit?: string;
}

/** Opens the dialog in which a value is added or edited. */
export async function pickValue(request: PickRequest): Promise<void> {
  await attempt(async () => {
    const { file, run } = request;
    const [{ default: PickValue }, doc, study] = await Promise.all([
      import('./PickValue.svelte'),
      readStudy(file),
      perch.runsToPickFrom({ file, run: run ? { submission: run.submission, proc: run.proc } : undefined }),
    ]);
    if (!doc || isDialogOpen()) return;
    const dialog = mount(PickValue, {
      target: document.body,
      props: { request, doc, ...study, onclose: () => void unmount(dialog) },
    });
  });
}

/** From the builder. A study is known by its file, so a new job is saved first. */
export async function pickValueFor(draft: Document, edit?: string): Promise<void> {
  if (draft.path ?? (await attempt(() => save(draft)))) await pickValue({ file: draft.path!, edit });
}
