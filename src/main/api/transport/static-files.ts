import { readFile } from 'node:fs/promises'
import type { ServerResponse } from 'node:http'
import { extname, join } from 'node:path'

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
}

const SECURITY_HEADERS = {
  // The terminal and the editor write their own style elements.
  'Content-Security-Policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
}

/** Plain names only, none starting with a dot, so that no path can lead out of the folder. */
const BUILT_FILE = /^(\/[\w-][\w.-]*)+$/

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...SECURITY_HEADERS, 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`)
}

/** Answers with a file of the built UI. */
export async function sendFile(response: ServerResponse, folder: string, path: string): Promise<void> {
  const file = path === '/' ? '/index.html' : path
  const content = BUILT_FILE.test(file) ? await readFile(join(folder, file)).catch(() => null) : null
  if (!content) return sendText(response, 404, 'Not found.')
  response.writeHead(200, {
    ...SECURITY_HEADERS,
    'Content-Type': CONTENT_TYPES[extname(file)] ?? 'application/octet-stream',
    // The build puts a hash of the content in each asset's name.
    'Cache-Control': file.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
  })
  response.end(content)
}
