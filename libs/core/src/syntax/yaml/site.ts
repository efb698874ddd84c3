import { parseEvents } from 'js-yaml';
import { lazy } from '../lazy.js';
import { type Position, type Site, startOf } from '../problems/problem.js';
import { writtenLineFinder } from './events.js';
import { type Member, outlineOf } from './outline.js';

interface Source {
  readonly file: string;
  readonly top: () => Member | undefined;
  readonly positionOf: (start: number, end: number) => Position;
}

class YamlSite implements Site {
  constructor(
    private readonly source: Source,
    private readonly parent?: YamlSite,
    private readonly key: string | number = '',
  ) {}

  get file(): string {
    return this.source.file;
  }

  child(key: string | number): Site {
    return new YamlSite(this.source, this, key);
  }

  position(): Position {
    return this.locate(({ start, keyEnd, value, viaAlias }) =>
      viaAlias ? [value.anchor ?? value.start, value.end] : [start, value.text ? value.end : keyEnd],
    );
  }

  keyPosition(): Position {
    return this.locate(({ start, keyEnd }) => [start, keyEnd]);
  }

  valuePosition(): Position {
    return this.locate(({ value }) => [value.start, value.end]);
  }

  private member(): Member | undefined {
    return this.parent ? this.parent.member()?.value.members.get(this.key) : this.source.top();
  }

  private locate(spanOf: (member: Member) => [start: number, end: number]): Position {
    const member = this.member();
    if (member) return this.source.positionOf(...spanOf(member));
    return this.parent?.position() ?? startOf(this.file);
  }
}

/** The site of a whole file, whose position is line 1. The text is parsed again only if a position is asked for. */
export function fileSite(file: string, parsed: string, written: string): Site {
  const findLine = lazy(() => writtenLineFinder(written, parsed));
  return new YamlSite({
    file,
    top: lazy(() => {
      const value = outlineOf(parsed, parseEvents(parsed, {}));
      return value && { start: 0, keyEnd: 0, value, viaAlias: false };
    }),
    positionOf: (start, end) => {
      const position = { file, ...findLine()(start) };
      if (end <= start) return position;
      const { line, column } = findLine()(end - 1);
      return { ...position, end: { line, column: column + 1 } };
    },
  });
}

/** The site of a file that is missing or cannot be read: all of it is on line 1. */
export function blankSite(file: string): Site {
  return fileSite(file, '', '');
}
