// The folder in which each pasted command runs.
import { isNowhere, isText, joined, verbOf, type Command } from './command-line-commands.ts';
import { isControl } from './command-line-verbs.ts';
import { textOf, type Shell } from './command-line-words.ts';

export const homeFolder = /^(?:~|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/]|$)/i;

/** The folder that a command goes to, with `~` for the user's own. Undefined for any other command. */
function folderOf(command: Command): string | undefined {
  const verb = verbOf(command);
  if (/^(?:[a-z]:|cd(?:\.\.|\\).*)$/.test(verb) && command.words.length === 1)
    return verb[1] === ':' ? `${verb.toUpperCase()}\\` : command.words[0]!.text.slice(2);
  if (!/^(?:cd|chdir|pushd|set-location|push-location)$/.test(verb)) return undefined;
  const parts = joined(command.words.slice(1).filter(({ raw }) => !/^(?:\/d|-(?:literal)?path)$/i.test(raw)));
  const path = parts.map((part, index) => (isText(part) ? part.text : !index && homeFolder.test(part.text) && '~'));
  return path.includes(false) || path[0] === '-' ? undefined : path.join('') || '.';
}

const isNoise = ({ words }: Command): boolean =>
  /^@?(?:echo o(?:n|ff)|pause|cls|clear|title .*|setlocal|endlocal|set -[eux]+(?:o pipefail)?|exit(?: \/b)? (?:\$\?|%errorlevel%|\$LASTEXITCODE))$/i.test(
    textOf(joined(words)),
  );

/** Takes each plain `cd` out, and gives the commands after it their folder. */
export function placed(commands: Command[], shell: Shell, start: string | undefined): Command[] {
  const kept: Command[] = [];
  const pushed: string[][] = [];
  let folders = start ? [start] : [];
  let isFollowing = true;
  for (let index = 0; index < commands.length; index++) {
    const command = commands[index]!;
    const verb = verbOf(command);
    const count = kept.length;
    isFollowing &&= !isControl(command.tokens[0]!.raw, shell);
    const folder = isFollowing ? folderOf(command) : undefined;
    if (folder !== undefined) {
      if (verb.startsWith('push')) pushed.push(folders);
      // `D:` after `cd D:\runs` only changes to the folder that was named.
      const isThere = verb[1] === ':' && folders.at(-1)?.toUpperCase().startsWith(folder);
      if (!isThere) folders = [...folders, folder];
      if (command.joint === '||') index++;
    } else if (isFollowing && pushed.length > 0 && /^pop(?:d|-location)$/.test(verb)) folders = pushed.pop()!;
    else if (
      !isFollowing ||
      !isNoise(command) ||
      command.redirections.some(({ target }) => !isNowhere(target?.text ?? ''))
    ) {
      isFollowing &&= !/^(?:cd|pushd|set-location)$/.test(verb);
      if (verb !== 'pause') kept.push({ ...command, folders: [...folders, ...command.folders] });
    }
    // The command after one that is left out is no alternative to the one before.
    if (kept.length === count && kept.at(-1)?.joint === '||') kept.at(-1)!.joint = '\n';
  }
  return kept;
}
