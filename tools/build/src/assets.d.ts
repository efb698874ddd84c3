declare module '*.py' {
  const source: string;
  export default source;
}

declare module '*.sql' {
  const source: string;
  export default source;
}

declare module '*.folder' {
  /** By path inside the folder, sorted. */
  const sources: Readonly<Record<string, string>>;
  export default sources;
}

declare module '*.ejs' {
  /** The template sees its data as `it`. `<%= %>` goes through `quote`, not through HTML escaping. */
  const render: <T>(it: object, quote: (value: T) => string) => string;
  export default render;
}
