import { stringify } from 'yaml';
import type { Connection } from '../../../core/api/connections.ts';
import type { Presets } from '../../../core/api/presets.ts';
import { OWN_NAME } from '../../../core/presets/presets.ts';
import { SSH_PORT } from '../../../core/ssh-address.ts';
import { VERSION } from './format.ts';

const HEADING = `# Perch's site file. Every user can read it, so keep secrets out.
# Windows: %ProgramData%\\Perch\\site.yaml. Elsewhere: /etc/perch/site.yaml. Check it with: perch site FILE
`;

const unlessUsual = (port: number): number | undefined => (port === SSH_PORT ? undefined : port);
const unlessEmpty = <Item>(list: Item[] | undefined): Item[] | undefined => (list?.length ? list : undefined);
const asLines = (text: string): string => `${text.replace(/\r\n?/g, '\n').trim()}\n`;

function connectionEntry(connection: Connection): object {
  const { name, scheduler, condorFolder } = connection;
  if (connection.kind === 'local') return { name, kind: 'local', scheduler, condorFolder };
  const { host, port, user, jump, systemSsh, passwordOnly, mappings } = connection;
  return {
    name,
    host,
    port: unlessUsual(port),
    user: user === OWN_NAME ? undefined : user,
    login: systemSsh ? 'system' : passwordOnly ? 'password' : undefined,
    jump,
    scheduler,
    condorFolder,
    mappings: unlessEmpty(mappings),
  };
}

export function siteFileText(presets: Presets): string {
  const { defaultConnection: connection, jobDefaults } = presets;
  const file = {
    version: VERSION,
    name: presets.name,
    helpLink: presets.helpLink,
    connections: unlessEmpty(presets.connections.map(connectionEntry)),
    hostKeys: unlessEmpty(
      presets.hostKeys.map(({ host, port, algorithm, fingerprint }) => ({
        host,
        port: unlessUsual(port),
        key: `${algorithm} ${fingerprint}`,
      })),
    ),
    templates: unlessEmpty(
      presets.templates.map(({ name, description, text }) => ({
        name,
        description: description || undefined,
        text: asLines(text),
      })),
    ),
    defaults: connection || jobDefaults ? { connection, job: jobDefaults && asLines(jobDefaults) } : undefined,
  };
  return HEADING + stringify(file, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false });
}
