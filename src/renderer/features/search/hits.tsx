import type { ReactElement } from 'react'
import { dotted, formatTime } from '@shared/format'
import type { SearchHit } from '@shared/model/transcript'
import { routes } from '@shared/routes'
import { taskName } from '@shared/task-names'
import { hrefOf, withQuery } from '../../router'
import { Card } from '../../ui'
import { keyOf } from '../iteration/names'
import styles from './search.module.css'

function routeOf({ repoId, iteration, cursor }: SearchHit, search: string): string {
  return withQuery(
    routes.iteration(repoId, iteration),
    cursor === null ? {} : { tab: 'transcript', at: cursor, q: search },
  )
}

/** A card for each iteration, with a line for each match in it. */
export function Hits({ hits, search }: { hits: SearchHit[]; search: string }): ReactElement[] {
  const iterations = new Map(hits.map((hit) => [keyOf(hit), hit]))
  return [...iterations].map(([key, about]) => (
    <Card
      key={key}
      flush
      className={styles.hits}
      title={taskName(about)}
      actions={
        <span className="dim">{dotted(`${about.repoName} #${about.iteration}`, formatTime(about.startedAt))}</span>
      }
    >
      {hits
        .filter((hit) => keyOf(hit) === key)
        .sort((a, b) => (a.cursor ?? -1) - (b.cursor ?? -1))
        .map((hit) => (
          <a key={hit.cursor} href={hrefOf(routeOf(hit, search))}>
            <span>{hit.cursor === null ? 'Verdict' : 'Transcript'}</span>
            <code>{hit.snippet.map(({ text, match }, index) => (match ? <mark key={index}>{text}</mark> : text))}</code>
          </a>
        ))}
    </Card>
  ))
}
