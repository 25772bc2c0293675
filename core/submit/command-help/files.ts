/** What goes to the machine, and what comes back. */
export const fileHelp: Record<string, string> = {
  initialdir:
    "The folder where this job's inputs are found and its results return. Naming it sends nothing: add transfer_input_files = ./ to send what is in it.",
  remote_initialdir: 'The folder on the machine in which the job starts, where drives are shared.',
  input: 'A file to feed to the program as if it were typed in (standard input).',
  output:
    'The file that gets what the program prints (standard output). Put $(Process) in its name so that each job has its own.',
  error:
    "The file that gets the program's error messages (standard error). Put $(Process) in its name so that each job has its own.",
  log: 'The file where HTCondor records when each job starts, stops and fails, and what it used. Jobs can share one.',
  log_xml: 'Writes the log as XML.',
  should_transfer_files:
    "YES always copies files to the machine and back. NO relies on shared drives. IF_NEEDED, the default, copies unless the machine shares the access point's drives.",
  when_to_transfer_output:
    'ON_EXIT brings results back when the program ends. ON_EXIT_OR_EVICT also saves them when it is interrupted, for the next attempt. ON_SUCCESS skips them after a failure.',
  transfer_input_files:
    "Files, folders and URLs to send with the job, separated by commas. A final / sends a folder's contents instead of the folder. Wildcards don't work.",
  transfer_output_files:
    "What to bring back, separated by commas. Without it, every new file returns but subfolders don't. A name that the job never makes puts it on hold.",
  transfer_output_remaps:
    'Renames or moves results as they return: "result.txt = out/result-$(Process).txt; next = place".',
  transfer_executable:
    'Set to false if the program is already installed on the machines, and give its full path there.',
  transfer_input: 'Set to false if the input file is already on the machine.',
  transfer_output: 'Set to false to leave the output file on the machine.',
  transfer_error: 'Set to false to leave the error file on the machine.',
  preserve_relative_paths:
    "Keeps the folders in a name such as data/mesh.inp. Otherwise every file lands at the top of the job's folder.",
  stream_input: 'Reads the input file from the access point as the job runs, instead of copying it first.',
  stream_output: 'Writes the output file on the access point as the job runs. Many jobs doing so slow it down.',
  stream_error: 'Writes the error file on the access point as the job runs. Many jobs doing so slow it down.',
  output_destination: 'A URL to send all results to, instead of the access point.',
  output_directory: 'A folder on the access point for all results. Not in HTCondor 23.',
  max_transfer_input_mb: 'Holds the job if its inputs come to more than this many MB.',
  max_transfer_output_mb: 'Holds the job if its results come to more than this many MB.',
  transfer_plugins: 'Programs of your own that fetch kinds of URL: scheme = program; scheme = program.',
  public_input_files: "Inputs that anyone may read, sent through the pool's web cache.",
  common_input_files: 'Inputs that the jobs on one machine share a single copy of. Not in HTCondor 23.',
  checkpoint_exit_code:
    'The exit code by which the program says it has written restart files. HTCondor saves them and starts it again.',
  transfer_checkpoint_files: 'The restart files to save when the program exits with checkpoint_exit_code.',
  checkpoint_destination: 'A URL to keep restart files at, instead of the access point.',
  erase_output_and_error_on_restart:
    'Set to false to keep what earlier attempts printed when the job continues from restart files.',
  skip_if_dataflow: 'Skips a job whose results exist and are newer than its inputs.',
  skip_filechecks: 'Stops condor_submit from checking that it can read the inputs and write the outputs.',
  copy_to_spool: "Copies the program when you submit, so that later changes to it don't reach waiting jobs.",
  encrypt_execute_directory: "Encrypts the job's folder on the machine.",
  encrypt_input_files: 'Inputs to encrypt on their way to the machine.',
  encrypt_output_files: 'Results to encrypt on their way back.',
  dont_encrypt_input_files: 'Inputs to send unencrypted.',
  dont_encrypt_output_files: 'Results to bring back unencrypted.',
  manifest: "Records the job's environment and the files in its folder, before and after it runs.",
  manifest_dir: 'The folder for the record that manifest makes.',
  dagman_log: 'A second log, which DAGMan sets for the jobs of a workflow.',
  dagman_job_id: 'The DAGMan job that submitted this one.',
  dag_node_name: "This job's name in a DAGMan workflow.",
  submit_event_notes: 'A note to write in the log when the job is submitted.',
  submit_event_user_notes: 'A second note to write in the log when the job is submitted.',
  job_ad_information_attrs: 'Job attributes to write in the log with every event.',
  ulog_execute_attrs: 'Machine attributes to write in the log when the job starts.',
  rendezvousdir: 'A shared folder through which to prove who you are to a remote access point.',
  append_files: 'Left over from the standard universe, and has no effect.',
  buffer_block_size: 'Left over from the standard universe, and has no effect.',
  buffer_files: 'Left over from the standard universe, and has no effect.',
  buffer_size: 'Left over from the standard universe, and has no effect.',
  compress_files: 'Left over from the standard universe, and has no effect.',
  fetch_files: 'Left over from the standard universe, and has no effect.',
  file_remaps: 'Left over from the standard universe, and has no effect.',
  local_files: 'Left over from the standard universe, and has no effect.',
};
