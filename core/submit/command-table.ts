import { cloudHelp } from './command-help/clouds.ts';
import { fileHelp } from './command-help/files.ts';
import { machineHelp } from './command-help/machines.ts';
import { policyHelp } from './command-help/policy.ts';
import { programHelp } from './command-help/program.ts';
import { commandKey } from './commands.ts';

export interface CommandEntry {
  name: string;
  help: string;
  /** What it may be set to, where there is a list. */
  values?: string[];
}

const booleanCommands = `allow_arguments_v1 allow_environment_v1 container_is_common copy_to_spool
  docker_override_entrypoint docker_send_credentials encrypt_execute_directory erase_output_and_error_on_restart
  gce_preemptible getenv hold load_profile log_xml manifest nice_user preserve_relative_paths run_as_owner
  skip_filechecks skip_if_dataflow stream_error stream_input stream_output suspend_job_at_exec transfer_container
  transfer_error transfer_executable transfer_input transfer_output use_x509userproxy vm_checkpoint vm_networking
  vm_no_output_vm vm_vnc want_io_proxy want_job_networking WantNameTag WantParallelScheduling`.split(/\s+/);

const signals = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGKILL'];

const values: Record<string, string[]> = {
  ...Object.fromEntries(booleanCommands.map((name) => [name, ['true', 'false']])),
  universe: ['vanilla', 'container', 'docker', 'java', 'parallel', 'local', 'scheduler', 'grid', 'vm'],
  notification: ['Never', 'Complete', 'Error', 'Always', 'Start'],
  should_transfer_files: ['YES', 'NO', 'IF_NEEDED'],
  when_to_transfer_output: ['ON_EXIT', 'ON_EXIT_OR_EVICT', 'ON_SUCCESS'],
  docker_network_type: ['host', 'none', 'nat'],
  docker_pull_policy: ['always'],
  use_scitokens: ['true', 'false', 'auto'],
  vm_type: ['kvm', 'xen'],
  vm_networking_type: ['nat', 'bridge'],
  kill_sig: signals,
  hold_kill_sig: signals,
  remove_kill_sig: signals,
};

/** Every submit command of HTCondor 23 and 25, by its `commandKey`. */
export const commandTable: Map<string, CommandEntry> = new Map(
  Object.entries({ ...programHelp, ...fileHelp, ...machineHelp, ...policyHelp, ...cloudHelp }).map(([name, help]) => [
    commandKey(name),
    { name, help, values: values[name] },
  ]),
);
