// What is asked before text would be lost, for a job and for pool rules alike.
import { questions } from './question.svelte.ts';

type Save = () => Promise<boolean>;

/** True once the changes are saved or given up. */
export async function offerToSave(subject: string, save: Save): Promise<boolean> {
  const answer = await questions.ask({
    title: `Save ${subject}?`,
    text: 'Changes that you don’t save will be lost.',
    answers: ['Save', 'Don’t save'],
  });
  return answer === 'Save' ? save() : answer !== undefined;
}

/** For a file that another program has changed. True once the text is saved, in either way. */
export async function saveDespiteChange(name: string, ways: { saveOver: Save; saveAs: Save }): Promise<boolean> {
  const answer = await questions.ask({
    title: `${name} was changed by another program`,
    text: 'Saving over it would lose those changes.',
    answers: ['Save as…', 'Save over it'],
  });
  return answer === 'Save over it' ? ways.saveOver() : answer !== undefined && ways.saveAs();
}
