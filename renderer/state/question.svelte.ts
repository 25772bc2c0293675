export interface Question<Answer extends string = string> {
  title: string;
  text: string;
  /** Shown as a list under the text. */
  lines?: string[];
  /** The first is what Enter does. Cancel is always offered too. */
  answers: readonly Answer[];
}

/** The one question that the window is waiting on. */
class Questions {
  open: (Question & { reply: (answer: string | undefined) => void }) | undefined = $state.raw();

  /** Undefined stands for Cancel. */
  ask<const Answer extends string>(question: Question<Answer>): Promise<Answer | undefined> {
    this.open?.reply(undefined);
    return new Promise((resolve) => {
      const reply = (answer: string | undefined): void => {
        this.open = undefined;
        resolve(answer as Answer | undefined);
      };
      this.open = { ...question, reply };
    });
  }
}

export const questions = new Questions();
