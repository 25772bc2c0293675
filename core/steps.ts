/** The builder's steps that have fields. */
export type Step = 'program' | 'files' | 'runs' | 'machines' | 'preference' | 'failure';

const commandsByStep: Record<Step, string> = {
  program: 'executable arguments environment transfer_executable container_image docker_image universe',
  files: `input output error log should_transfer_files transfer_input_files transfer_output_files
    transfer_output_remaps when_to_transfer_output preserve_relative_paths`,
  runs: 'queue initialdir max_materialize concurrency_limits',
  machines: 'requirements request_cpus request_memory request_disk request_gpus my.firstrequestmemory',
  preference: 'rank',
  failure: `max_retries retry_until success_exit_code notification notify_user on_exit_remove on_exit_hold
    on_exit_hold_reason on_exit_hold_subcode periodic_hold periodic_hold_reason periodic_hold_subcode periodic_release
    periodic_remove allowed_execute_duration allowed_job_duration`,
};

const steps = new Map(
  Object.entries(commandsByStep).flatMap(([step, keys]) => keys.split(/\s+/).map((key) => [key, step as Step])),
);

/** The step that has a field for the command with this key. */
export const stepOfCommand = (key: string | undefined): Step | undefined => steps.get(key ?? '');
