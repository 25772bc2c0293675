export interface Question {
  id: string;
  text: string;
  /** Each answer's label. */
  options: Record<string, string>;
  /** Absent until the user has decided, unless one answer is safe to start from. */
  answer?: string;
}

/** Collects what must be asked or said while cells become a table. The work is done again after each answer. */
export class Interview {
  readonly questions: Question[] = [];
  readonly notes: string[] = [];
  readonly #answers: Readonly<Record<string, string>>;

  constructor(answers: Readonly<Record<string, string>> = {}) {
    this.#answers = answers;
  }

  /** While a question is open, its first answer stands in, for the preview only. */
  ask<Answer extends string>(
    id: string,
    text: string,
    options: Record<Answer, string>,
    preset?: NoInfer<Answer>,
  ): Answer {
    const answers = Object.keys(options) as Answer[];
    const answer = answers.find((each) => each === this.#answers[id]) ?? preset;
    this.questions.push({ id, text, options, answer });
    return answer ?? answers[0]!;
  }

  say(note: string): void {
    this.notes.push(note);
  }

  get isOpen(): boolean {
    return this.questions.some(({ answer }) => answer === undefined);
  }

  get isSilent(): boolean {
    return this.questions.length + this.notes.length === 0;
  }
}
