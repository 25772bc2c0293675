// An engine in a process of its own, on Electron's runtime as under the window. It times each call that it is sent.
import { testEngine } from '../support/engine.ts';
import { milliseconds } from './measure.ts';

const engine = await testEngine();
process.on('message', async ({ connection, call, request }) => {
  if (connection) engine.connections.save(connection);
  let submission;
  const time = await milliseconds(async () => (submission = await engine.calls[call](request)));
  if (submission.state !== 'submitted') throw new Error(JSON.stringify(submission));
  process.send({ ...submission, time, root: engine.submissions.tracker.history.record(submission.id).root });
});
process.on('disconnect', () => engine.close());
process.send('ready');
