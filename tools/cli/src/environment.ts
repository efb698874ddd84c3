import { type Command, Option } from 'commander';

export interface EnvironmentFlags {
  readonly env?: string;
}

export function withEnvironment(command: Command): Command {
  return command.addOption(new Option('--env <name>', "use this environment's settings").env('DPB_ENV'));
}
