import { z } from 'zod'
import { nullOn } from './errors'
import type { Revisions } from './forge'
import type { ForgeHttp } from './http'
import { Text } from './shapes'

/** Gitea thins a longer history out. */
const MAX_REVISIONS = 20

/** Each name is a line of HTML, in which a user's name is escaped. */
const Entries = z.object({
  results: z
    .array(
      z.object({
        value: z.number(),
        name: z
          .string()
          .transform((html) => Date.parse([...html.matchAll(/ datetime="([^"]+)"/g)].at(-1)?.[1] ?? ''))
          .pipe(z.number()),
      }),
    )
    .nullable(),
})
const Detail = z.object({ diffHtml: z.string() })
const ESCAPES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&#39;': "'", '&#34;': '"' }

/** The API has no history of a text. The issue's own page has, and shows it only where the repository is public. */
export async function readRevisions(http: ForgeHttp, page: string): Promise<Revisions | null> {
  const hidden = nullOn('not-found', 'forbidden', 'refused', 'bad-token')
  const list = await http.get(`${page}/content-history/list?comment_id=0`, Entries).catch(hidden)
  if (!list) return null
  // By id: the list's own order is by time, and arbitrary within a second.
  const entries = (list.results ?? []).sort((one, other) => one.value - other.value)
  const versions = entries.map(({ value, name: at }) => ({
    at,
    async read() {
      const detail = await http
        .get(`${page}/content-history/detail?comment_id=0&history_id=${value}`, Detail)
        .catch(hidden)
      // A deleted version is empty.
      return (detail && textAfter(detail.diffHtml)) || null
    },
  }))
  return { versions, complete: entries.length < MAX_REVISIONS }
}

/** A version is shown as its difference from the one before. */
function textAfter(diffHtml: string): string {
  const escaped = diffHtml.replace(/<span class=['"]gd['"]>[^<]*<\/span>|<[^>]*>/g, '')
  return Text.parse(escaped.replace(/&[#\w]+;/g, (escape) => ESCAPES[escape] ?? escape))
}
