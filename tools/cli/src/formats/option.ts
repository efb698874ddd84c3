import { Option } from 'commander';

const FORMATS = ['pretty', 'github', 'gitlab', 'sarif', 'junit'] as const;

export type Format = (typeof FORMATS)[number];

/** `--format`, with any formats that the command renders by itself. */
export function formatOption(...ownFormats: string[]): Option {
  return new Option('--format <format>', 'write what was found to stdout in this format')
    .choices([...FORMATS, ...ownFormats])
    .conflicts('json');
}
