import { parseEvents } from 'js-yaml';
import { lazy } from '../lazy.js';
import { type Position, type Site, startOf } from '../problems/problem.js';
import { lineFinder } from '../text/lines.js';
import { type Member, outlineOf } from './outline.js';

interface Source {
  readonly file: string;
  readonly top: () => Member | undefined;
  readonly positionAt: (offset: number) => Position;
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
    return this.locate(({ start, value, viaAlias }) => (viaAlias ? (value.anchor ?? value.start) : start));
  }

  keyPosition(): Position {
    return this.locate(({ start }) => start);
  }

  valuePosition(): Position {
    return this.locate(({ value }) => value.start);
  }

  private member(): Member | undefined {
    return this.parent ? this.parent.member()?.value.members.get(this.key) : this.source.top();
  }

  private locate(offsetOf: (member: Member) => number): Position {
    const member = this.member();
    if (member) return this.source.positionAt(offsetOf(member));
    return this.parent?.position() ?? startOf(this.file);
  }
}

/** The site of a whole file, whose position is line 1. The text is parsed again only if a position is asked for. */
export function fileSite(file: string, readText: () => string): Site {
  const text = lazy(readText);
  const findLine = lazy(() => lineFinder(text()));
  return new YamlSite({
    file,
    top: lazy(() => {
      const value = outlineOf(text(), parseEvents(text(), {}));
      return value && { start: 0, value, viaAlias: false };
    }),
    positionAt: (offset) => ({ file, ...findLine()(offset) }),
  });
}

/** The site of a file that is missing or cannot be read: all of it is on line 1. */
export function blankSite(file: string): Site {
  return fileSite(file, () => '');
}
