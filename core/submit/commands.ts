const aliases = new Map([
  ['requestmemory', 'request_memory'],
  ['requestdisk', 'request_disk'],
  ['requestcpus', 'request_cpus'],
  ['requestgpus', 'request_gpus'],
  ['initial_dir', 'initialdir'],
  ['iwd', 'initialdir'],
  ['args', 'arguments'],
  ['stdin', 'input'],
  ['stdout', 'output'],
  ['stderr', 'error'],
  ['job_iwd', 'initialdir'],
  ['preferences', 'rank'],
  ['prio', 'priority'],
  ['get_env', 'getenv'],
  ['userlog', 'log'],
  ['transferexecutable', 'transfer_executable'],
  ['transferinputfiles', 'transfer_input_files'],
  ['transferoutputfiles', 'transfer_output_files'],
  ['transferoutputremaps', 'transfer_output_remaps'],
  ['shouldtransferfiles', 'should_transfer_files'],
  ['whentotransferoutput', 'when_to_transfer_output'],
]);

/** The lower-case macro that an assignment sets: `+A` sets `my.a`. */
export function macroName(name: string): string {
  return name.replace(/^[+-]/, 'my.').toLowerCase();
}

/** The one key for all of a command's spellings. */
export function commandKey(name: string): string {
  const macro = macroName(name);
  return aliases.get(macro) ?? macro;
}

const aliasesOf = Map.groupBy(aliases.keys(), (alias) => aliases.get(alias));

/** The macros that can set a command, the one that wins first. */
export function spellingsOf(name: string): string[] {
  const key = commandKey(name);
  return [key, ...(aliasesOf.get(key) ?? [])];
}

export const FEEDING_COMMANDS = ['max_materialize', 'max_idle', 'materialize_max_idle'];
