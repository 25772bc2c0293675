import type { Run } from '../../../core/study/standing.ts';

/** The runs that the Jobs screen compares in a dialog. */
class Comparing {
  runs: [Run, Run?] | undefined = $state.raw();

  /** With one run, the user chooses among the other runs of its case. */
  open(one: Run, other?: Run): void {
    this.runs = [one, other];
  }
}

export const comparing = new Comparing();
