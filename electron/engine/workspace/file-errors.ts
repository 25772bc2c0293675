// Every sentence about a failure of a file system, here or on the access point.
import { PerchError } from '../../../core/errors.ts';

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

  constructor(message: string, systemCode: string, place: string, detail: string) {
    super(troubles[systemCode] ?? 'file-failed', message, detail);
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
      return `Another program has ${file} open. Close it there and try again.`;
    case 'disk-full':
      return `There is no room for ${file}: the disk or your quota is full. Free some space and try again.`;
    default:
      if (code !== SFTP_FAILURE) return `Perch could not ${action} ${file}: ${said}`;
      return `Perch could not write ${file}. Most likely the disk or your quota there is full: free some space and try again.`;
  }
}

export function fileError(error: unknown, path: string, action: Action, place: string = HERE): PerchError {
  if (error instanceof PerchError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  return new FileError(sentence(String(code), message, path, action, place), String(code), place, message);
}

function remedyForResult(code: string): string {
  if (code === 'ENOTDIR' || code === 'EEXIST') return 'Move or rename the file that has the name of its folder.';
  // Windows gives this code for a file that is open, too.
  if (code === 'EPERM') return 'Close the program that has it open, and check that you may write there.';
  const remedies: Partial<Record<Trouble, string>> = {
    'not-a-file': 'Move or rename the folder of that name.',
    'no-permission': 'Check that you may write there.',
    'file-busy': 'Close the program that has it open.',
    'disk-full': 'The disk or your quota is full: free some space.',
  };
  return remedies[troubles[code] ?? 'file-failed'] ?? 'Check that its folder can be reached.';
}

/** For a result that can't be put at `path`, also where a temporary file failed. Other errors are given back. */
export function cannotSave(path: string, error: unknown): unknown {
  const { code, message, detail } = error as PerchError;
  const isOurs = error instanceof FileError && error.place === HERE && error.code !== 'file-missing';
  if (!isOurs && (error instanceof PerchError || !/^(?:E[A-Z]+|UNKNOWN)$/.test(code))) return error;
  const remedy = remedyForResult(isOurs ? error.systemCode : code);
  const advice = `Perch can't save ${path}. ${remedy} It is kept on the access point until then.`;
  return new PerchError('cannot-save', advice, detail ?? message);
}
