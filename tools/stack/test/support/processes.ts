import { spawn } from 'node:child_process';

export function start(command, args, options = {}) {
  const child = spawn(command, args, { ...options, env: { ...process.env, ...options.env } });
  const started = { child, stdout: '', output: '', ended: undefined };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    started.stdout += text;
    started.output += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    started.output += text;
  });
  started.ended = new Promise((resolve, reject) => {
    child
      .on('error', reject)
      .on('close', (status) => resolve({ status, stdout: started.stdout, output: started.output }));
  });
  return started;
}

export const run = (command, args, options) => start(command, args, options).ended;

export async function succeed(command, args, options) {
  const { status, stdout, output } = await run(command, args, options);
  if (status !== 0) throw new Error(`${command} ended with ${status}:\n${output}`);
  return stdout;
}
