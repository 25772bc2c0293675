/** Which machines a job runs on, and how the pool is shared. */
export const machineHelp: Record<string, string> = {
  requirements:
    'A condition that a machine must meet, such as OpSys == "WINDOWS". Unless it mentions OpSys and Arch, HTCondor adds those of the access point.',
  rank: "A number to prefer machines by, the highest first, such as KFlops. It only breaks ties left by the pool's own preferences.",
  request_cpus: 'How many cores to reserve. The default is 1. The program still has to be told to use them.',
  request_memory:
    'How much memory to reserve, such as 4GB. A bare number is MB. A job that uses more may be put on hold.',
  request_disk:
    'How much disk space to reserve for inputs, scratch files and results, such as 10GB. A bare number is KB.',
  request_gpus: 'How many GPUs to reserve.',
  require_gpus: 'A condition that each GPU must meet, such as Capability >= 7.5. It needs request_gpus.',
  gpus_minimum_memory: 'The least memory that each GPU must have, such as 8GB. It needs request_gpus.',
  gpus_minimum_capability: 'The lowest CUDA compute capability that will do, such as 7.5. It needs request_gpus.',
  gpus_maximum_capability: 'The highest CUDA compute capability that will do. It needs request_gpus.',
  gpus_minimum_runtime: "The CUDA version that the GPU's driver must support, such as 12.1. It needs request_gpus.",
  cuda_version: "The CUDA version that the program was built with, which the machine's driver must support.",
  retry_request_memory:
    'Larger amounts of memory to try in turn if the job runs out, such as 8GB, 16GB. Not in HTCondor 23.',
  retry_request_memory_increase: 'How much memory to add each time the job runs out. Not in HTCondor 23.',
  retry_request_memory_max: 'The most memory that retry_request_memory_increase may reach. Not in HTCondor 23.',
  image_size: "A first guess at the program's memory, in KB. Use request_memory instead.",
  disk_usage: "A first guess at the job's disk space, in KB. Use request_disk instead.",
  job_machine_attrs:
    "Attributes to remember of each machine that the job ran on. With Machine, the last one's name is MachineAttrMachine0.",
  job_machine_attrs_history_length: 'How many machines job_machine_attrs remembers.',
  match_list_length: 'How many past matches to remember, as LastMatchName0 and so on.',
  concurrency_limits:
    'Scarce things that each job uses, such as licences: solver or solver:4. The pool runs only as many at once as its administrator allows.',
  concurrency_limits_expr: 'An expression that gives concurrency_limits, which may depend on the machine.',
  priority: "The order among your own jobs, the highest first. It does nothing against other people's.",
  nice_user: 'Runs the job only on machines that nobody else wants.',
  accounting_group: 'The group whose share of the pool this job uses.',
  accounting_group_user: 'The user whose share of the pool this job uses.',
  project_name: "The project to record this job's usage under. Not in HTCondor 23.",
  max_materialize:
    'The most jobs of this submission to have in the queue at once, running or not. The rest are made as those end.',
  max_idle: 'The most jobs of this submission to have waiting at once. The rest are made as those start.',
  materialize_max_idle: 'Another name for max_idle.',
  keep_claim_idle: 'How many seconds to keep the machine after this job ends, in case you submit another.',
  next_job_start_delay: 'How many seconds the access point waits after starting this job before it starts another.',
};
