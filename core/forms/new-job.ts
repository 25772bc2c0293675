/**
 * What a new job starts from. Left alone, HTCondor may assume a shared disk, keeps no output, and loses
 * the subfolders that a job makes; `./` brings those back.
 */
export const newJobText = `should_transfer_files = YES
transfer_output_files = ./

output = job-$(Process).out
error = job-$(Process).err
log = job.log

queue
`;
