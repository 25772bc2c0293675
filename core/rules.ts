// Every rule's id. Scripts and dismissals use them, so none is ever renamed.
import type { Step } from './steps.ts';

/** An error means that condor_submit would refuse the file or that the job would be held; advice is info. */
export type Severity = 'error' | 'warning' | 'info';

/** What a rule says of itself. docs/checks.md is made from these, so the texts are Markdown. */
export interface About {
  /** Its usual one. */
  severity: Severity;
  /** Where it is mended, unless a step has a field for the very line. `text` is the editor. */
  step: Step | 'text';
  description: string;
  /** What its button does, where it has one. */
  fix?: string;
}

/** Of the rules that are a check of their own, and describe themselves beside it. */
// prettier-ignore
export const checkIds = [
  'absent-attribute', 'after-last-queue', 'always-true', 'argument-quotes', 'assumed-system', 'bare-value',
  'broken-macro', 'cell-through-cmd', 'chained-comparison', 'compared-kinds', 'concurrency-limit', 'condition-unit',
  'contradiction', 'csv-rows', 'default-precedence', 'endless-retries', 'environment-separator', 'equals-undefined',
  'failure-unseen', 'file-wildcard', 'final-backslash', 'final-slash', 'fits-no-machine', 'fixed-requirements',
  'flattened-inputs', 'folder-not-sent', 'forced-requirements', 'foreign-macro', 'holds-counted-twice', 'huge-request',
  'if-comparison', 'impossible-exit', 'inherited-value', 'installed-program-sent', 'joined-variables',
  'label-without-hold', 'last-machine', 'linked-folder', 'linux-spelling', 'list-separator', 'listed-stream',
  'local-path', 'lost-exit-code', 'lost-subfolder', 'machine-value', 'macro-trap', 'memory-beyond-pool', 'misses-crashes',
  'missing-folder', 'missing-input', 'missing-parentheses', 'missing-program', 'misspelt-command', 'misspelt-value',
  'mistyped-condition', 'name-on-machine', 'network-drive', 'never-true', 'new-folder', 'not-a-number', 'not-requested',
  'nothing-to-release', 'number-spelling', 'old-syntax', 'optional-output', 'original-changed', 'overruled-policy', 'overwrites-input',
  'pasted-characters', 'pasted-lines', 'preserved-path', 'program-for-other-system', 'program-on-path',
  'program-per-queue', 'program-with-arguments', 'protected-result', 'quoted-condition', 'quoted-path',
  'rank-whole-arguments', 'rank-without-effect', 'release-repeats-failure', 'releases-submit-hold', 'remap-loop',
  'remap-to-folder', 'remote-getenv', 'removes-held-jobs', 'request-attribute', 'requeue-overruled',
  'requirements-macro', 'result-name', 'result-path', 'retries-never-happen', 'row-splitting', 'rule-listed-twice',
  'rule-not-defined', 'rule-not-listed', 'run-as-owner', 'same-memory-again', 'script-on-windows', 'script-start',
  'set-twice', 'several-blocks', 'shared-output', 'shell-syntax', 'single-and-or', 'site-limit', 'site-rules-stay',
  'site-rules-unread',
  'size-spelling', 'size-unit', 'stops-good-jobs', 'stray-text', 'submit-requirement', 'text-after-condition',
  'text-arithmetic', 'time-limit-unit', 'template-out-of-step', 'trailing-comment', 'transform-fails', 'undefined-macro', 'undefined-marker',
  'undefined-rank-term', 'unknown-attribute', 'unknown-function', 'unknown-value', 'unquoted-attribute',
  'unquoted-value', 'unreadable-rule', 'unsent-file', 'unsent-module', 'unsent-script', 'unset-variable',
  'unused-line', 'unused-remap', 'user-profile', 'value-file', 'value-limit', 'value-name', 'value-rule',
  'whole-division', 'windows-arguments', 'windows-edition', 'wrong-clock',
  'wrong-job-status',
  'identical-cases', 'incomplete-row', 'misspelt-column', 'nothing-to-fill', 'unfilled-file', 'unused-column',
] as const;

const about =
  (severity: Severity) =>
  (step: About['step'], description: string, fix?: string): About => ({ severity, step, description, fix });
const [error, warning, info] = [about('error'), about('warning'), about('info')];

/** Found while the file is read, as condor_submit would read it. */
export const readingRules = {
  syntax: error('text', 'A line that is no command, comment or statement'),
  name: error('text', 'A name with characters that HTCondor does not allow'),
  conditional: error('text', 'An `if` that cannot be decided, or that lacks its `endif`'),
  include: error('text', 'A malformed `include`'),
  'include-limit': error('text', 'Files that include each other without end'),
  use: error('text', 'A `use` that names none of the site’s templates'),
  'error-directive': error('text', 'An `error :` line that is reached'),
  'warning-directive': warning('text', 'A `warning :` line that is reached'),
  'unreadable-file': error('text', 'An included file or a list that cannot be read', 'Choose its encoding'),
  'runs-command': warning('text', 'A line that runs a command, so that the jobs are unknown until you submit'),
  'command-failed': error('text', 'Such a command that has failed'),
  'macro-function': error('text', 'A wrong call of `$INT()`, `$CHOICE()` or the like'),
  'macro-limit': error('text', 'Macros that expand without end, or to too much text'),
  'no-queue': error('runs', 'A file with no queue statement. A warning from HTCondor 25', 'Add `queue`'),
  queue: error('runs', 'A queue statement that cannot be read'),
  'after-queue': error('runs', 'A line after the queue statement, where jobs are fed in gradually'),
  'job-limit': error('runs', 'More jobs or queue statements than Perch takes'),
  'queue-zero': warning('runs', '`queue 0`, which HTCondor 25 reads as 1'),
  'queue-no-match': warning('runs', 'A `queue matching` that finds nothing'),
  'queue-blank-row': warning('runs', 'An empty row, which makes a job all the same'),
  'queue-short-row': warning('runs', 'A row with too few values'),
  'queue-table': warning('runs', 'A table whose heading, or the row above it, becomes a job'),
  'queue-slice': warning('runs', 'A slice that starts before the list'),
  'no-program': error('program', 'A job with no `executable`'),
  'empty-program': error('program', 'A program that is an empty file'),
  'script-line-ends': error('program', 'A script with CRLF line ends, which `condor_submit` on Linux refuses'),
  'bad-arguments': error('program', 'Arguments whose quotes HTCondor cannot read'),
  'bad-environment': error('program', 'An environment that HTCondor cannot read'),
  'bad-expression': error('text', 'An expression that does not parse'),
  'bad-value': error('text', 'A value that its command does not take'),
  'decimal-comma': warning('machines', 'A request with a decimal comma'),
  conflict: error('text', 'Two commands that exclude each other'),
  'missing-command': error('text', 'A command that the universe, or another command, needs'),
  'site-forbids': error('text', 'Something that the access point is set to refuse'),
};

/** Found while the submission is planned: what Perch cannot send. */
export const planRules = {
  'missing-file': error('files', 'A file or folder that is not there when you submit'),
  'missing-variant': error('program', 'A file that is missing for one of the job’s platforms'),
  'unreadable-folder': error(
    'files',
    'An input that cannot be sent: an unreadable folder, a pipe, a link that leads nowhere or in a circle, or a name that is not UTF-8',
  ),
  'input-collision': error('files', 'Two inputs that would arrive under one name'),
  'input-too-large': error('files', 'An input of a size for which your site has no place'),
  'input-layers': info('files', 'An input that replaces one of the same name from a folder'),
  'accented-name': error(
    'files',
    'A name with an accent that a Windows scheduler or machine [would misread](transfers.md#accents-and-long-paths). A warning or info where the job may work all the same',
  ),
  'long-path': error('files', 'A path that would pass 259 characters on a Windows scheduler or machine'),
  'unmapped-path': error('files', 'A job that transfers no files, and a path that the access point cannot open'),
  'calculated-cluster': error('text', 'The cluster number in a macro’s name, or calculated with a random number'),
  'several-universes': error('program', 'Jobs of several universes that have one program'),
  'success-without-output': error('failure', 'Success that depends on what the job prints, where that is not kept'),
  'result-size': error('files', 'A size that cannot be read, for the results that stay on the access point'),
};

/** Found while the jobs' folders and decks are worked out. None can be forced. */
export const fillRules = {
  'missing-template': error('files', 'A [template](decks.md) that is not found, or cannot be read'),
  'deck-value': error('runs', 'A value that its field in a deck cannot take: too wide, rounded, empty or not a number'),
  'deck-place': error('runs', 'A filled copy that would replace its template, or another job’s copy'),
  'deck-not-sent': error('files', 'A filled copy that the job does not send', 'List the copy'),
  'case-folder': error(
    'runs',
    'A case’s folder that Windows forbids, that climbs out with `..`, or that differs from another only in letter case',
  ),
};

/** Found while a pool's configuration is read. */
export const settingsRules = {
  'site-syntax': error('text', 'A line that is not configuration. Info for one that Perch does not follow'),
};

export type RuleId =
  (typeof checkIds)[number] | keyof (typeof readingRules & typeof planRules & typeof fillRules & typeof settingsRules);
