import type { JobAction } from '../../core/study/hold-facts.ts';
import type { Subcommand } from './subcommand.ts';

const connectionHelp = `A CONNECTION is one of:
  --connection NAME         one saved in the window, or of the site file
  --local                   HTCondor on this computer
  --ssh USER@HOST[:PORT]    or a host of ~/.ssh/config; with your agent, your keys or a password
    --key FILE              log in with this key alone
    --jump USER@HOST[:PORT] go through this host, or several joined by commas
    --accept-host-key       trust a host key seen for the first time; never a changed one
    --system-ssh            log in with the system's ssh, as for Kerberos
    --delegate              with --system-ssh: hand it your Kerberos ticket, as for a home folder on AFS
  --scheduler NAME          with --local or --ssh: one of the pool's schedulers`;

const waitHelp = '  --wait                    return once every job has ended or is held, with the results fetched';

const jobsHelp = '  --jobs LIST               only these jobs, counted from 0 through the submission, such as 3,7-9';

const encodingHelp = '  --encoding NAME           the code page of files saved as "ANSI", such as windows-1252';

const jobAction = (action: JobAction) => async (): ReturnType<Subcommand['load']> => {
  const { run } = await import('./job-actions.ts');
  return { run: (args) => run(action, args) };
};

export const subcommands: Map<string, Subcommand> = new Map(
  Object.entries({
    submit: {
      summary: 'Send a submit file with its inputs, and queue its jobs',
      usage: 'FILE [CONNECTION] [--wait] [OPTIONS]',
      help: `${waitHelp}
  --changed                 only the cases that are new, failed or out of date
  --force                   submit in spite of errors from the checks
  --allow-commands          run the file's own commands without asking
  --continue-from-results   send the results of earlier runs along with the inputs
${encodingHelp}

Without a connection, it takes the site file's default.
${connectionHelp}`,
      load: () => import('./submit.ts'),
    },
    resubmit: {
      summary: 'Run a submission again, with the inputs as they are now',
      usage: 'SUBMISSION [--failed | --jobs LIST] [CONNECTION] [OPTIONS]',
      help: `${waitHelp}
  --failed                  only the jobs that failed, are held or were removed; held ones are then removed
  --jobs LIST               only these, counted from 0 through the submission, such as 3,7-9
  --edited                  send the submit file as it is now, not as it was submitted
  --fresh-rows              with --failed or --jobs, read the item file or folder again
  --continue-from-results   send the results of earlier runs along with the inputs
${encodingHelp}

Without a connection, it goes over the one that its jobs last used.
${connectionHelp}`,
      load: () => import('./resubmit.ts'),
    },
    fill: {
      summary: "Write the jobs' folders and filled decks, for plain condor_submit",
      usage: 'FILE [OPTIONS]',
      help: `  --force                   fill in spite of a misspelt column
  --allow-commands          run the file's own commands
${encodingHelp}

It needs no connection. "perch submit" fills the decks by itself.`,
      load: () => import('./fill.ts'),
    },
    export: {
      summary: 'Pack a study into a zip file that a colleague opens and runs',
      usage: 'FILE ZIP [--results]',
      help: `  --results                 with the results of the cases that are up to date
${encodingHelp}`,
      load: () => import('./export.ts'),
    },
    wait: {
      summary: "Wait for a submission's jobs, and fetch their results",
      usage: 'SUBMISSION',
      help: 'It returns once every job has ended or is held, as --wait does.',
      load: () => import('./wait.ts'),
    },
    hold: {
      summary: 'Put waiting and running jobs on hold',
      usage: 'SUBMISSION [--jobs LIST]',
      help: jobsHelp,
      load: jobAction('hold'),
    },
    release: {
      summary: 'Release held jobs, with a fix if need be',
      usage: 'SUBMISSION [--jobs LIST] [FIX] [--wait]',
      help: `${jobsHelp}
${waitHelp}

A FIX is one of:
  --memory SIZE             raise their memory first, such as 6GB
  --disk SIZE               raise their disk space first
  --time TIME               raise their time limit first, such as 2h
  --send-files              send their program and inputs again, as they are now`,
      load: jobAction('release'),
    },
    remove: {
      summary: 'Take jobs out of the pool',
      usage: 'SUBMISSION [--jobs LIST]',
      help: jobsHelp,
      load: jobAction('remove'),
    },
    forget: {
      summary: 'Stop following a submission whose folder or access point is gone',
      usage: 'SUBMISSION',
      help: 'It stays in the history, and its unfinished jobs count as failed. Nothing in the pool is changed.',
      load: () => import('./forget.ts'),
    },
    fetch: {
      summary: 'Fetch the results of ended jobs, also those that were left on the access point',
      usage: 'SUBMISSION [--only PATTERNS] [--list] [--folder NEW]',
      help: `  --only PATTERNS           of those that were left, only these, such as "*.csv, plots"
  --list                    list those that were left, and leave them there
  --folder NEW              where its folder is now, if that has been renamed or moved`,
      load: () => import('./fetch.ts'),
    },
    files: {
      summary: "List a submission's own results, and where each is now",
      usage: 'SUBMISSION [--jobs LIST]',
      help: jobsHelp,
      load: () => import('./files.ts'),
    },
    results: {
      summary: "Show a study's table: each case with its state, parameters and values",
      usage: 'FILE [--csv FILE] [--xlsx FILE] [--encoding NAME]',
      help: `It first fetches the results of jobs that have ended, if it can log in without asking.

  --csv FILE                also write the table as CSV
  --xlsx FILE               also write it as an Excel workbook, but never over one of yours
${encodingHelp}`,
      load: () => import('./results.ts'),
    },
    history: {
      summary: 'List submissions, newest first',
      usage: '[--limit N] [--search WORDS] [--csv FILE]',
      help: `  --limit N                 only the newest N
  --search WORDS            only those that hold every word
  --csv FILE                also write a row for each job that is found`,
      load: () => import('./history.ts'),
    },
    studies: {
      summary: 'List studies: each submit file with how its cases stand',
      usage: '[--search WORDS] [--archived]',
      help: `  --search WORDS            only those that hold every word, archived or not
  --archived                with the archived ones`,
      load: async () => ({ run: (await import('./studies.ts')).studies }),
    },
    label: {
      summary: 'Name, note or archive a study, or one submission',
      usage: 'FILE | SUBMISSION [--name NAME] [--note TEXT] [--archive | --unarchive]',
      help: 'The file keeps its own name. An empty name or note takes it away.',
      load: async () => ({ run: (await import('./studies.ts')).label }),
    },
    delete: {
      summary: 'Delete a study, or one submission, from the history',
      usage: 'FILE | SUBMISSION',
      help: 'No file is touched. It refuses while jobs are in the pool, or results wait on the access point.',
      load: async () => ({ run: (await import('./studies.ts')).remove }),
    },
    origin: {
      summary: 'Show the run, row, machine and inputs that made a result file',
      usage: 'FILE',
      help: 'A copy is known by its contents. Where there is no such file, it lists the results of that name.',
      load: () => import('./origin.ts'),
    },
    check: {
      summary: 'Find faults in submit files, and the machines that fit',
      usage: 'FILE... [--pool ADS | CONNECTION] [OPTIONS]',
      help: `  --pool ADS                a file saved from condor_status -long or -json
  --rules CONFIG            the site's rules, from an HTCondor configuration file
  --submit-os OS            the access point's OpSys, such as WINDOWS
  --submit-arch ARCH        its Arch, such as X86_64
  --owner NAME              your user name there
  --condor-version VERSION  its HTCondor, such as 25.7.2
  --no-file-checks          don't look for programs and inputs
  --allow-commands          run the file's own commands
${encodingHelp}

${connectionHelp}`,
      load: () => import('./check.ts'),
    },
    set: {
      summary: 'Print a submit file with commands set, and every other byte as it was',
      usage: 'FILE NAME=VALUE... [--encoding NAME]',
      help: `The file itself is not changed.

${encodingHelp}`,
      load: () => import('./set.ts'),
    },
    transform: {
      summary: "Show what a configuration file's job transforms do to the first job of a submit file",
      usage: 'CONFIG FILE [OPTIONS]',
      help: `  --condor-version VERSION  the scheduler's HTCondor; 23.9 unless given
  --submit-os OS, --submit-arch ARCH, --owner NAME
                            the access point, and who submits; this computer and you unless given
  --no-file-checks          do not look at the program and inputs, which then count as empty
  --allow-commands          run the submit file's own commands
${encodingHelp}`,
      load: () => import('./transform.ts'),
    },
    site: {
      summary: "Check a site file, or write one from this user's set-up",
      usage: '[FILE] [--export]',
      help: `Without FILE, it checks this computer's.

  --export                  write FILE, with your connections, their host keys and your templates`,
      load: () => import('./site.ts'),
    },
    'forget-host-key': {
      summary: 'Forget the host key that Perch trusts for a server',
      usage: 'HOST[:PORT]',
      help: 'Do this only if its administrator says that the key has changed.',
      load: () => import('./forget-host-key.ts'),
    },
    eval: {
      summary: 'Evaluate ClassAd expressions, one a line from standard input',
      usage: '[--condor-version VERSION]',
      help: '  --condor-version VERSION  evaluate as this HTCondor does, such as 25.7.2',
      load: () => import('./eval.ts'),
    },
  }),
);

export function usageOf(name: string | undefined): string {
  const subcommand = subcommands.get(name ?? '');
  if (subcommand) return `Usage: perch ${name} ${subcommand.usage}\n\n${subcommand.summary}.\n\n${subcommand.help}`;
  return `Usage: perch [FILE]        open the window
       perch COMMAND ...

${[...subcommands].map(([each, { summary }]) => `  ${each.padEnd(17)}${summary}`).join('\n')}

  --json    Print one JSON value on standard output, and nothing else there
  --help    Describe Perch, or the command before it
  --version Print Perch's version`;
}
