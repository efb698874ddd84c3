import { analyseSchedule, chooseFrom, isSnakeCase, quoted, type RootSettings } from '#core';
import { asName } from '../names.js';

type Key = 'name' | 'kind' | 'owner' | 'domain' | 'technicalOwner' | 'source' | 'schedule' | 'executor';

export type Answers = { readonly [K in Key]?: string | undefined };

/** One fact about a new product. The command line, its prompts and the Nx generator all go by these. */
export interface Question {
  readonly key: Key;
  readonly flag: string;
  readonly prompt: string;
  readonly required?: boolean;
  readonly choices?: readonly string[];
  readonly fallback?: string;
  /** What is wrong with an answer, if anything. */
  fault?(answer: string): string | undefined;
}

export const DAILY = '0 5 * * *';
const EXECUTORS = ['python', 'dbt'];

function oneOf(choices: readonly string[]): Pick<Question, 'choices' | 'fault'> {
  if (choices.length === 0) return {};
  return {
    choices,
    fault: (answer) =>
      choices.includes(answer) ? undefined : `${quoted(answer)} is unknown; ${chooseFrom(answer, choices)}`,
  };
}

function nameFault(name: string): string | undefined {
  return isSnakeCase(name) ? undefined : `${quoted(name)} is not snake_case; try ${quoted(asName(name))}`;
}

function scheduleFault(schedule: string): string | undefined {
  const analysis = analyseSchedule(schedule);
  return 'refusal' in analysis ? analysis.refusal : undefined;
}

/** In the order to ask them. Which follow depends on the answers so far. */
export function questionsFor({ conventions, executor }: RootSettings, answers: Answers): Question[] {
  const domains = conventions.domains.value;
  const source: Question[] = [
    { key: 'source', flag: '--source', prompt: 'Which system does the data come from?', fallback: 'The source system' },
    {
      key: 'schedule',
      flag: '--schedule',
      prompt: 'When is it loaded? (cron, UTC)',
      fallback: DAILY,
      fault: scheduleFault,
    },
  ];
  return [
    { key: 'name', flag: '--name', prompt: 'What is the product called?', required: true, fault: nameFault },
    {
      key: 'kind',
      flag: '--kind',
      prompt: 'What kind is it?',
      required: true,
      ...oneOf([...conventions.kinds.keys()]),
    },
    { key: 'owner', flag: '--owner', prompt: 'Who answers for the numbers?', required: true },
    { key: 'technicalOwner', flag: '--technical-owner', prompt: 'Who maintains the code?' },
    {
      key: 'domain',
      flag: '--domain',
      prompt: 'Which business area?',
      required: domains.length > 0,
      ...oneOf(domains),
    },
    ...(answers.kind === 'source-aligned' || answers.source || answers.schedule ? source : []),
    {
      key: 'executor',
      flag: '--executor',
      prompt: 'What builds its tables?',
      fallback: EXECUTORS.includes(executor.value) ? executor.value : 'python',
      ...oneOf(EXECUTORS),
    },
  ];
}

export function missingAnswers(root: RootSettings, answers: Answers): Question[] {
  return questionsFor(root, answers).filter(({ key, required }) => required && !answers[key]?.trim());
}
