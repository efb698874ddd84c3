import { cancel, select, text } from '@clack/prompts';
import { type Answers, type Question, questionsFor } from '#authoring';
import type { RootSettings } from '#core';

// Questions go to stderr, so that stdout stays the result.
const output = process.stderr;

// Ctrl-D closes the input without settling the question, and leaves the process with nothing to wait for.
const endOfInput = new AbortController();
process.once('beforeExit', () => endOfInput.abort());
const { signal } = endOfInput;

function askOne({ prompt, required, choices, fallback, fault }: Question): Promise<string | symbol> {
  if (choices) {
    const options = choices.map((value) => ({ value }));
    return select({ message: prompt, options, initialValue: fallback, output, signal });
  }
  const validate = (typed = ''): string | undefined => {
    if (typed.trim() !== '') return fault?.(typed.trim());
    return required ? 'An answer is needed.' : undefined;
  };
  return text({
    message: required || fallback ? prompt : `${prompt} (optional)`,
    placeholder: fallback,
    defaultValue: fallback,
    validate,
    output,
    signal,
  });
}

/** Asks for whatever was not given; `undefined` once the user cancels. */
export async function ask(root: RootSettings, given: Answers): Promise<Answers | undefined> {
  const isOpen = ({ key, required }: Question): boolean =>
    given[key] === undefined || (required === true && given[key].trim() === '');
  const next = questionsFor(root, given).find(isOpen);
  if (next === undefined) return given;
  const answer = await askOne(next);
  if (typeof answer === 'string') return ask(root, { ...given, [next.key]: answer });
  cancel('Nothing was written.', { output });
  return undefined;
}
