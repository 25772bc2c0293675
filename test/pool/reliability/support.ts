import { rmSync } from 'node:fs';
import { sshConnection } from '../../support/engine.ts';
import { startSshd } from '../../support/network.ts';
import { jobFolder } from '../../support/testbed.ts';

/** The test pool's access point, with a home folder that no other test uses. */
export async function ownAccessPoint(onFinished, home = jobFolder()) {
  const sshd = await startSshd([`Subsystem=sftp internal-sftp -d ${home}`]);
  onFinished(async () => {
    await sshd.stop();
    rmSync(`${home}/.perch`, { recursive: true, force: true });
  });
  return { home, connection: { ...sshConnection, name: 'Own', port: sshd.port } };
}
