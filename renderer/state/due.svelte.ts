import type { Due } from '../../core/study/provenance/due.ts';
import { on, perch } from './bridge.ts';

/** Nothing tells of an edit in another program, and an answer that has not changed costs next to nothing. */
const LOOK_EVERY_MS = 2000;
const TYPING_PAUSE_MS = 250;

/** What a study has to run, kept up to date for as long as the component lives. Undefined until it has runs. */
export function watchDue(study: () => { file: string | undefined; text?: string }): {
  readonly value: Due | undefined;
} {
  let answer: { file: string; due: Due | undefined } | undefined = $state.raw();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [isAsking, isStale, isOver] = [false, false, false];

  function lookIn(delay: number): void {
    clearTimeout(timer);
    if (!isOver) timer = setTimeout(() => void look(), delay);
  }

  async function look(): Promise<void> {
    const { file, text } = study();
    isStale = isAsking;
    if (!file || isAsking) return;
    isAsking = true;
    // What keeps the file from being read is reported where it is edited, or when it is submitted.
    if (!document.hidden) answer = { file, due: await perch.dueCases({ file, text }).catch(() => undefined) };
    isAsking = false;
    lookIn(isStale ? TYPING_PAUSE_MS : LOOK_EVERY_MS);
  }

  let lastFile: string | undefined;
  $effect(() => {
    const { file } = study();
    lookIn(file === lastFile ? TYPING_PAUSE_MS : 0);
    lastFile = file;
  });
  $effect(() => {
    const lookNow = (): void => lookIn(0);
    const stops = [on('submissionChanged', lookNow), on('studyEdited', lookNow)];
    addEventListener('focus', lookNow);
    return () => {
      isOver = true;
      clearTimeout(timer);
      for (const stop of stops) stop();
      removeEventListener('focus', lookNow);
    };
  });
  return {
    get value() {
      return answer?.file === study().file ? answer?.due : undefined;
    },
  };
}
