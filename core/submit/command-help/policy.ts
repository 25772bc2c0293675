/** When a job starts, stops and runs again. */
export const policyHelp: Record<string, string> = {
  max_retries: 'How many more times to run a job that exits with a failing code. 2 means three runs in all.',
  retry_until: 'An exit code or a condition after which trying again is pointless. It turns retries on.',
  success_exit_code: 'The exit code that means success, if it is not 0. It turns retries on.',
  on_exit_remove:
    'A condition tested when the program ends. If it is false, the job goes back to the queue and runs again.',
  on_exit_hold:
    'A condition tested when the program ends. If it is true, the job is held for you, such as ExitCode =!= 0.',
  on_exit_hold_reason: 'The explanation to show when on_exit_hold holds the job, in double quotes.',
  on_exit_hold_subcode:
    'A number that marks a hold by on_exit_hold, for periodic_release to test as HoldReasonSubCode.',
  periodic_hold: 'A condition tested about once a minute. If it is true, the job is stopped and held.',
  periodic_hold_reason: 'The explanation to show when periodic_hold holds the job, in double quotes.',
  periodic_hold_subcode:
    'A number that marks a hold by periodic_hold, for periodic_release to test as HoldReasonSubCode.',
  periodic_release:
    'A condition tested about once a minute on a held job. If it is true, the job is queued again. Bound it, as with NumJobStarts < 5.',
  periodic_remove: 'A condition tested about once a minute. If it is true, the job is removed for good.',
  periodic_vacate:
    'A condition tested about once a minute on a running job. If it is true, the job is stopped and queued again.',
  on_evict_checks:
    'Names of rules that change the job after it is interrupted, each given in a transform_body_NAME. Not in HTCondor 23.',
  allowed_execute_duration:
    'Holds the job if one run takes more than this many seconds, not counting the sending of its inputs.',
  allowed_job_duration: 'Holds the job if one run takes more than this many seconds, file transfers included.',
  hold: 'Submits the job on hold, so that it waits until you release it.',
  leave_in_queue: 'A condition that keeps a finished job in the queue while it is true.',
  notification:
    'When to send e-mail. Each job sends its own, so a large sweep sends a great many. Start is not in HTCondor 23.',
  notify_user: 'The address to send e-mail to. Nothing is sent unless notification is set too.',
  email_attributes: 'Job attributes to add to each e-mail.',
  job_lease_duration: 'How many seconds a job keeps running after its machine loses touch with the access point.',
  job_max_vacate_time: 'How many seconds the program gets to finish up after it is asked to stop.',
  max_job_retirement_time:
    'Shortens the time, in seconds, for which a machine lets this job run on before giving way to another.',
  want_graceful_removal: 'Asks the program to stop, instead of killing it, when the job is removed or held.',
  kill_sig: 'The signal that asks the program to stop when it must leave its machine.',
  hold_kill_sig: 'The signal that asks the program to stop when the job is held.',
  remove_kill_sig: 'The signal that asks the program to stop when the job is removed.',
  kill_sig_timeout: 'An older form of job_max_vacate_time.',
  deferral_time: 'When to start the job, in seconds since 1970.',
  deferral_window: 'How many seconds late a job with a starting time may still start.',
  deferral_prep_time: 'How many seconds before its starting time the job may take a machine.',
  cron_minute: 'The minutes at which to start, from 0 to 59, written as in a crontab.',
  cron_hour: 'The hours at which to start, from 0 to 23.',
  cron_day_of_month: 'The days of the month on which to start, from 1 to 31.',
  cron_month: 'The months in which to start, from 1 to 12.',
  cron_day_of_week: 'The weekdays on which to start, from 0 for Sunday to 6.',
  cron_window: 'Another name for deferral_window.',
  cron_prep_time: 'Another name for deferral_prep_time.',
  noop_job: 'A condition under which the job counts as finished without running.',
  noop_job_exit_code: 'The exit code to report for a job that noop_job skips.',
  noop_job_exit_signal: 'The signal to report for a job that noop_job skips.',
};
