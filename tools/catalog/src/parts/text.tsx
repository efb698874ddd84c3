import MarkdownIt from 'markdown-it';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

// An image would be a request to elsewhere, and a heading would break the page's outline.
const markdown = new MarkdownIt({ html: false }).disable(['image', 'heading', 'lheading']);
markdown.validateLink = (url) => /^(https?:|mailto:)/i.test(url);

export function Markdown({ text }: { text: string | undefined }): VNode | null {
  if (!text) return null;
  return <div class="prose" dangerouslySetInnerHTML={{ __html: markdown.render(text) }} />;
}

/** The first paragraph without its markup, for a place that is itself a link. */
export function summaryOf(text = ''): string {
  const words = markdown.parse(text, {}).find(({ type }) => type === 'inline')?.children ?? [];
  return words.map(({ type, content }) => (type.endsWith('break') ? ' ' : content)).join('');
}

export function Snippet({ label, text }: { label: string; text: string }): VNode {
  const [copied, setCopied] = useState<string>();
  const copy = async (button: HTMLElement): Promise<void> => {
    // Without the clipboard, as on plain http, the text is at least selected.
    getSelection()?.selectAllChildren(button.parentElement?.querySelector('pre') ?? button);
    await navigator.clipboard?.writeText(text).then(
      () => setCopied(text),
      () => undefined,
    );
  };
  return (
    <div class="snippet">
      <pre>{text}</pre>
      <button type="button" aria-label={`Copy ${label}`} onClick={(event) => copy(event.currentTarget)}>
        {copied === text ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}

export function Time({ iso }: { iso: string }): VNode {
  return <time dateTime={iso}>{iso.slice(0, 16).replace('T', ' ')} UTC</time>;
}

/** A long name breaks after a dot rather than within a word. */
export function Dotted({ name }: { name: string }): VNode {
  return <>{name.split(/(?<=\.)/).map((part, index) => (index === 0 ? part : [<wbr key={part} />, part]))}</>;
}
