import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';

export interface TrinoLogin {
  readonly origin: string;
  /** The server's certificate, as PEM. */
  readonly certificate: string;
  readonly user: string;
  readonly password: string;
  readonly catalog?: string;
  readonly schema?: string;
}

export interface TrinoResult {
  readonly columns: string[];
  readonly rows: unknown[][];
}

interface Page {
  readonly nextUri?: string;
  readonly columns?: { name: string }[];
  readonly data?: unknown[][];
  readonly error?: { message: string };
}

async function pageAt(url: string, login: TrinoLogin, sql?: string): Promise<Page> {
  const { certificate: ca, user, password, catalog, schema } = login;
  const headers = { ...(catalog && { 'X-Trino-Catalog': catalog }), ...(schema && { 'X-Trino-Schema': schema }) };
  const asking = request(url, { method: sql === undefined ? 'GET' : 'POST', ca, auth: `${user}:${password}`, headers });
  const [response]: IncomingMessage[] = await once(asking.end(sql), 'response');
  if (response?.statusCode === 200) return (await json(response)) as Page;
  response?.resume();
  throw new Error(`Trino answered ${user} with the status ${response?.statusCode}`);
}

/** Runs one statement over Trino's REST protocol. Rejects with the server's message. */
export async function runOnTrino(login: TrinoLogin, sql: string): Promise<TrinoResult> {
  const pages = [await pageAt(`${login.origin}/v1/statement`, login, sql)];
  for (const { nextUri, error } of pages) {
    if (error) throw new Error(error.message);
    if (nextUri) pages.push(await pageAt(nextUri, login));
  }
  const columns = pages.find((page) => page.columns)?.columns ?? [];
  return { columns: columns.map(({ name }) => name), rows: pages.flatMap(({ data }) => data ?? []) };
}
