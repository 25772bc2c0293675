import { codeInHex } from '../../words.ts';

/** How a program ended, in words. */
export interface ExitWords {
  /** Such as "Exit code 2" or "A DLL is missing (0xC0000135)". */
  title: string;
  /** What that usually means, and what to try. */
  advice?: string;
}

type Meaning = [title: string, advice?: string];

const BAD_MEMORY = 'It used memory that is not its own. Bad input, or running out of memory, often leads there.';
const WRONG_DLL = 'The machine has another version of a DLL that it needs. Send your copy as an input file.';
const GAVE_UP = 'Its standard error often says why.';

/** Windows reports these as exit codes or as signals, depending on the code. */
const windowsStatuses: Record<number, Meaning> = {
  0x40010004: ['Ended by Windows', 'The machine was probably shutting down.'],
  0x80000003: ['Stopped at a breakpoint', 'A check inside the program failed. ' + GAVE_UP],
  0xc0000005: ['Crashed: access violation', BAD_MEMORY],
  0xc0000006: ['Crashed: a file went out of reach', 'This happens to programs that run from a network share.'],
  0xc0000017: ['Out of memory', 'Request more memory. A 32-bit program can use 4 GB at most.'],
  0xc000001d: ['Crashed: illegal instruction', 'It was built for a newer processor than this machine has.'],
  0xc0000022: ['Access denied', 'Jobs run under an account with few rights, and without your network shares.'],
  0xc000007b: ['A DLL is of the wrong kind', 'The program and one of its DLLs mix 32-bit and 64-bit.'],
  0xc000008c: ['Crashed: array bounds exceeded'],
  0xc000008e: ['Crashed: division by zero'],
  0xc0000090: ['Crashed: invalid arithmetic', 'A calculation gave NaN, as when a solution diverges.'],
  0xc0000091: ['Crashed: a number overflowed', 'This happens when a solution diverges.'],
  0xc0000094: ['Crashed: division by zero'],
  0xc0000095: ['Crashed: an integer overflowed'],
  0xc00000fd: ['Crashed: stack overflow', 'Large local arrays or deep recursion need a larger stack.'],
  0xc000012d: ['Out of memory', 'The machine had no virtual memory left. Request more memory.'],
  0xc0000135: ['A DLL is missing', 'Send the DLLs that the program needs as input files, its runtime’s too.'],
  0xc0000138: ['A DLL is of the wrong version', WRONG_DLL],
  0xc0000139: ['A DLL is of the wrong version', WRONG_DLL],
  0xc000013a: ['Interrupted', 'It got Ctrl+C, or its console was closed.'],
  0xc0000142: ['A DLL failed to start', 'The program may need a desktop or a user profile. Try load_profile = true.'],
  0xc0000374: ['Crashed: heap corruption', BAD_MEMORY],
  0xc0000409: ['Crashed: it aborted itself', GAVE_UP],
  0xe0434352: ['Crashed: unhandled .NET exception', GAVE_UP],
  0xe06d7363: ['Crashed: unhandled C++ exception', GAVE_UP],
};

const KILLED = 'The system does this when memory runs out. Compare what it used with what it requested.';

const signals: Record<number, Meaning> = {
  1: ['Hung up'],
  2: ['Interrupted'],
  3: ['Told to quit'],
  4: windowsStatuses[0xc000001d]!,
  6: windowsStatuses[0xc0000409]!,
  7: ['Crashed: bus error', 'A file that it had mapped into memory shrank, or the disk was full.'],
  8: ['Crashed: arithmetic error', 'It divided by zero, or a number overflowed.'],
  9: ['Killed', KILLED],
  11: ['Crashed: segmentation fault', BAD_MEMORY],
  13: ['Stopped: broken pipe', 'It wrote to a program that had already ended.'],
  15: ['Told to stop'],
  24: ['Out of processor time'],
  25: ['A file grew too large'],
};

/** A program may use these numbers for something else, so they only get a hint. */
const shellCodes: Record<number, string> = {
  126: 'A Linux script ends so when it may not run a file that it calls.',
  127: 'A Linux script ends so when a command, or a library that one needs, is not on the machine.',
  9009: 'A batch file ends so when a command that it calls is not on the machine.',
};

/** A shell adds this to the signal that ended its last command. */
const SIGNAL_BASE = 128;

function scriptHint(exitCode: number): string | undefined {
  const [title, advice = ''] = signals[exitCode - SIGNAL_BASE] ?? [];
  if (!title) return shellCodes[exitCode];
  return `A Linux script ends so when its last command gets signal ${exitCode - SIGNAL_BASE} (${title.toLowerCase()}). ${advice}`.trim();
}

/** Undefined where the program has not ended by itself. */
export function exitInWords(exit: { exitCode: number | null; signal: number | null }): ExitWords | undefined {
  const code = exit.signal ?? exit.exitCode;
  if (code === null) return undefined;
  const isSignal = exit.signal !== null;
  const status = windowsStatuses[code >>> 0];
  if (status) return { title: `${status[0]} (${codeInHex(code)})`, advice: status[1] };
  // Programs return small negative numbers of their own, which are no Windows status.
  if (code < -0xffff) return { title: `${isSignal ? 'Crashed with' : 'Exit'} code ${codeInHex(code)}` };
  if (!isSignal) return { title: `Exit code ${code}`, advice: scriptHint(code) };
  const [title = 'Ended', advice] = signals[code] ?? [];
  return { title: `${title} (signal ${code})`, advice };
}
