/** Something that a dialog asks while work waits. A new question cancels the open one. Undefined stands for Cancel. */
export class Asking<Asked extends object, Answer> {
  open: (Asked & { reply: (answer: Answer | undefined) => void }) | undefined = $state.raw();

  ask(asked: Asked): Promise<Answer | undefined> {
    this.open?.reply(undefined);
    return new Promise((resolve) => {
      const reply = (answer: Answer | undefined): void => {
        this.open = undefined;
        resolve(answer);
      };
      this.open = { ...asked, reply };
    });
  }
}

export interface Question<Answer extends string = string> {
  title: string;
  text: string;
  /** Shown as a list under the text. */
  lines?: string[];
  /** The first is what Enter does. Cancel is always offered too. */
  answers: readonly Answer[];
}

/** Questions that are answered with a button. */
export const questions = new Asking<Question, string>() as Pick<Asking<Question, string>, 'open'> & {
  ask<const Answer extends string>(question: Question<Answer>): Promise<Answer | undefined>;
};
