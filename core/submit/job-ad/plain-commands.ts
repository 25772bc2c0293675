import { commandKey } from '../commands.ts';
import type { AdBuilder } from './ad-builder.ts';
import { splitList, unquoted } from './values.ts';

type Kind = 'expression' | 'text' | 'label' | 'list' | 'path' | 'boolean' | 'integer';

/** Commands that each set one attribute, by how their value is read. Of two for one attribute, the later wins. */
type Table = Partial<Record<Kind, Record<string, string>>>;

const plainCommands: Table = {
  expression: {
    allowed_execute_duration: 'AllowedExecuteDuration',
    allowed_job_duration: 'AllowedJobDuration',
    buffer_block_size: 'BufferBlockSize',
    buffer_files: 'BufferFiles',
    buffer_size: 'BufferSize',
    file_remaps: 'FileRemaps',
    job_lease_duration: 'JobLeaseDuration',
    job_max_vacate_time: 'JobMaxVacateTime',
    keep_claim_idle: 'KeepClaimIdle',
    leave_in_queue: 'LeaveJobInQueue',
    materialize_max_idle: 'JobMaterializeMaxIdle',
    max_idle: 'JobMaterializeMaxIdle',
    max_job_retirement_time: 'MaxJobRetirementTime',
    max_transfer_input_mb: 'MaxTransferInputMB',
    max_transfer_output_mb: 'MaxTransferOutputMB',
    next_job_start_delay: 'NextJobStartDelay',
    noop_job: 'IsNoopJob',
    noop_job_exit_code: 'NoopJobExitCode',
    noop_job_exit_signal: 'NoopJobExitSignal',
    on_exit_hold: 'OnExitHold',
    on_exit_hold_reason: 'OnExitHoldReason',
    on_exit_hold_subcode: 'OnExitHoldSubCode',
    periodic_hold: 'PeriodicHold',
    periodic_hold_reason: 'PeriodicHoldReason',
    periodic_hold_subcode: 'PeriodicHoldSubCode',
    periodic_release: 'PeriodicRelease',
    periodic_remove: 'PeriodicRemove',
    periodic_vacate: 'PeriodicVacate',
    stack_size: 'StackSize',
    want_graceful_removal: 'WantGracefulRemoval',
  },
  text: {
    append_files: 'AppendFiles',
    aws_access_key_id_file: 'EC2AccessKeyId',
    aws_region: 'AWSRegion',
    aws_secret_access_key_file: 'EC2SecretAccessKey',
    checkpoint_destination: 'CheckpointDestination',
    compress_files: 'CompressFiles',
    cron_day_of_month: 'CronDayOfMonth',
    cron_day_of_week: 'CronDayOfWeek',
    cron_hour: 'CronHour',
    cron_minute: 'CronMinute',
    cron_month: 'CronMonth',
    cuda_version: 'CUDAVersion',
    dag_node_name: 'DAGNodeName',
    description: 'JobDescription',
    docker_network_type: 'DockerNetworkType',
    docker_pull_policy: 'DockerPullPolicy',
    dont_encrypt_input_files: 'DontEncryptInputFiles',
    dont_encrypt_output_files: 'DontEncryptOutputFiles',
    encrypt_input_files: 'EncryptInputFiles',
    encrypt_output_files: 'EncryptOutputFiles',
    fetch_files: 'FetchFiles',
    s3_access_key_id_file: 'EC2AccessKeyId',
    s3_secret_access_key_file: 'EC2SecretAccessKey',
    gs_access_key_id_file: 'EC2AccessKeyId',
    gs_secret_access_key_file: 'EC2SecretAccessKey',
    jar_files: 'JarFiles',
    job_ad_information_attrs: 'JobAdInformationAttrs',
    job_machine_attrs: 'JobMachineAttrs',
    local_files: 'LocalFiles',
    manifest_dir: 'ManifestDir',
    notify_user: 'NotifyUser',
    output_destination: 'OutputDestination',
    parallel_script_shadow: 'ParallelScriptShadow',
    parallel_script_starter: 'ParallelScriptStarter',
    remote_grid_resource: 'Remote_GridResource',
    remote_initialdir: 'RemoteIwd',
    submit_event_notes: 'SubmitEventNotes',
    submit_event_user_notes: 'SubmitEventUserNotes',
    tool_daemon_cmd: 'ToolDaemonCmd',
    transfer_checkpoint_files: 'TransferCheckpoint',
    transfer_plugins: 'TransferPlugins',
    ulog_execute_attrs: 'UserLogExecuteEventAttrs',
  },
  label: {
    batch_id: 'JobBatchId',
    batch_name: 'JobBatchName',
    container_target_dir: 'ContainerTargetDir',
    jobset: 'JobSetName',
    starter_debug: 'JobStarterDebug',
  },
  list: { email_attributes: 'EmailAttributes' },
  path: { dagman_log: 'DAGManNodesLog', log: 'UserLog', starter_log: 'JobStarterLog', x509userproxy: 'x509userproxy' },
  boolean: {
    docker_override_entrypoint: 'DockerOverrideEntrypoint',
    encrypt_execute_directory: 'EncryptExecuteDirectory',
    erase_output_and_error_on_restart: 'EraseOutputAndErrorOnRestart',
    load_profile: 'LoadProfile',
    log_xml: 'UserLogUseXML',
    manifest: 'ManifestDesired',
    preserve_relative_paths: 'PreserveRelativePaths',
    run_as_owner: 'RunAsOwner',
    skip_if_dataflow: 'SkipIfDataflow',
    transfer_container: 'TransferContainer',
    want_io_proxy: 'WantIOProxy',
  },
  integer: {
    checkpoint_exit_code: 'SuccessCheckpointExitCode',
    core_size: 'CoreSize',
    dagman_job_id: 'DAGManJobId',
    job_machine_attrs_history_length: 'JobMachineAttrsHistoryLength',
    match_list_length: 'LastMatchListLength',
    priority: 'JobPrio',
  },
};

const newerCommands: Table = {
  text: { primary_unix_group: 'PrimaryUnixGroup', project_name: 'ProjectName' },
  label: { mount_under_scratch: 'MountUnderScratch' },
  path: { output_directory: 'OutputDirectory' },
  boolean: {
    container_is_common: 'ContainerIsCommon',
    docker_send_credentials: 'DockerSendCredentials',
    want_job_networking: 'WantJobNetworking',
  },
};

function rowsOf(table: Table): { kind: Kind; command: string; attribute: string }[] {
  return Object.entries(table).flatMap(([kind, commands]) =>
    Object.entries(commands).map(([command, attribute]) => ({ kind: kind as Kind, command, attribute })),
  );
}

const olderRows = rowsOf(plainCommands);
const allRows = [...olderRows, ...rowsOf(newerCommands)];

export function setPlainCommands(builder: AdBuilder): void {
  // Most jobs set a handful of these, and a sweep makes thousands of ads.
  const inFile = new Set(builder.job.names().map(commandKey));
  for (const { kind, command, attribute } of builder.has('newerPlainCommands') ? allRows : olderRows) {
    const text =
      inFile.has(command) || inFile.has(attribute.toLowerCase()) ? builder.text(command, attribute) : undefined;
    if (text === undefined) continue;
    if (kind === 'expression') builder.setExpression(attribute, text, command);
    else if (kind === 'boolean' || kind === 'integer') builder.set(attribute, builder[kind](command, attribute));
    else if (kind === 'list') builder.set(attribute, splitList(text).join(','));
    else if (kind === 'path') builder.set(attribute, builder.locate(text));
    else builder.set(attribute, kind === 'label' ? unquoted(text) : text);
  }
}
