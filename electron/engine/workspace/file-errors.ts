// Every sentence about a failure of a file system, here or on the access point.
import { PerchError } from '../../../core/errors.ts';
import { fileInUse } from './in-use.ts';

type Trouble = 'file-missing' | 'not-a-file' | 'no-permission' | 'file-busy' | 'disk-full' | 'file-failed';

/** With `save` the user chose the place, and can choose another. With `use` Perch did. */
type Action = 'read' | 'save' | 'use';

/** Node's codes are words, and SFTP's are numbers. */
const troubles: Record<string, Trouble> = {
  ENOENT: 'file-missing',
  ENOTDIR: 'file-missing',
  2: 'file-missing',
  EISDIR: 'not-a-file',
  EACCES: 'no-permission',
  EPERM: 'no-permission',
  EROFS: 'no-permission',
  3: 'no-permission',
  EBUSY: 'file-busy',
  ENOSPC: 'disk-full',
  EDQUOT: 'disk-full',
};

/** SFTP's one code for everything else, a full disk included. */
const SFTP_FAILURE = '4';

const HERE = 'this computer';

class FileError extends PerchError {
  readonly systemCode: string;
  readonly place: string;

  constructor(message: string, systemCode: string, place: string, detail: string, openFile?: string) {
    super(troubles[systemCode] ?? 'file-failed', message, detail, { openFile });
    this.systemCode = systemCode;
    this.place = place;
  }
}

function sentence(code: string, said: string, path: string, action: Action, place: string): string {
  const file = place === HERE ? path : `${path} on ${place}`;
  switch (troubles[code]) {
    case 'file-missing':
      if (action === 'save') return `The folder for ${file} does not exist. Save it somewhere else.`;
      return `${file} does not exist. Check the name, or whether it or its folder has moved.`;
    case 'not-a-file':
      return `${file} is a folder. ${action === 'use' ? 'Move or rename it.' : 'Name a file instead.'}`;
    case 'no-permission':
      if (action === 'read') return `You have no permission to read ${file}. Ask its owner for access or a copy.`;
      if (action === 'save') return `${file} or its folder is read-only for you. Save it somewhere else.`;
      return `You may not use ${file}. Check its permissions.`;
    case 'file-busy':
      return `${file} is open in another program. Close it there and try again.`;
    case 'disk-full':
      return `There is no room for ${file}: the disk or your quota is full. Free some space and try again.`;
    default:
      if (code !== SFTP_FAILURE) return `Perch could not ${action} ${file}: ${said}`;
      // A Windows server has no other code for a file that is open either.
      if (/^\/?[a-z]:/i.test(path))
        return `Perch could not use ${file}. Check that it is not open in another program there, and that there is room.`;
      return `Perch could not write ${file}. Most likely the disk or your quota there is full: free some space and try again.`;
  }
}

export function fileError(error: unknown, path: string, action: Action, place: string = HERE): PerchError {
  if (error instanceof PerchError) return error;
  const failed = error as NodeJS.ErrnoException;
  const openFile = place === HERE ? fileInUse(failed, path) : undefined;
  const code = openFile ? 'EBUSY' : String(failed.code);
  return new FileError(sentence(code, failed.message, path, action, place), code, place, failed.message, openFile);
}

function remedyForResult({ code, systemCode }: FileError): string {
  if (['ENOTDIR', 'EEXIST'].includes(systemCode)) return 'Move or rename the file that has the name of its folder.';
  const remedies: Record<string, string> = {
    'not-a-file': 'Move or rename the folder of that name.',
    'no-permission': 'It or its folder is read-only for you. Check that you may write there.',
    'disk-full': 'The disk or your quota is full: free some space.',
  };
  return remedies[code] ?? 'Check that its folder can be reached.';
}

/** Undefined for an error that is not of this computer's file system. */
function localError(error: unknown, path: string): FileError | undefined {
  if (error instanceof FileError) return error.place === HERE && error.code !== 'file-missing' ? error : undefined;
  const isSystems = /^(?:E[A-Z]+|UNKNOWN)$/.test((error as PerchError).code);
  return isSystems ? (fileError(error, path, 'use') as FileError) : undefined;
}

function unsaved(cause: FileError, path: string, problem: string, comfort: string = ''): PerchError {
  if (!cause.openFile)
    return new PerchError('cannot-save', `${problem} ${remedyForResult(cause)}${comfort}`, cause.detail);
  // The user knows none of Perch's own files.
  const openFile = /[\\/]\.perch-/.test(cause.openFile) ? path : cause.openFile;
  return new PerchError('cannot-save', sentence('EBUSY', '', openFile, 'use', HERE), undefined, { openFile });
}

/** For a result that can't be put at `path`, also where a temporary file failed. Other errors are given back. */
export function cannotSave(path: string, error: unknown): unknown {
  const cause = localError(error, path);
  return cause
    ? unsaved(cause, path, `Perch can't save ${path}.`, ' It is kept on the access point until then.')
    : error;
}

/** For a file that can't make way. Other errors are thrown. */
export function cannotMove(path: string, error: unknown): PerchError {
  const cause = localError(error, path);
  if (!cause) throw error;
  return unsaved(cause, path, `Perch can't move ${path} out of the way.`);
}

/** For a job's folder that can't be made, or a deck that can't be put at `path` in it. */
export function cannotFill(path: string, error: unknown): PerchError {
  const cause = localError(error, path);
  return cause ? unsaved(cause, path, `Perch can’t write ${path}.`) : fileError(error, path, 'use');
}
