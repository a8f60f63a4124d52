import { ArrowRight, CheckCheck, Coffee, Ellipsis } from 'lucide-react'
import type { ReactElement } from 'react'
import { formatUsage, plural } from '@shared/format'
import type { RepoReport, Report, ReviewItem } from '@shared/model/review'
import { client, useAction } from '../../client'
import { Button, Callout, IconButton, Kbd, Menu, MenuItem, Page, toast, type Tone } from '../../ui'
import { RepoCard } from './repo-card'
import styles from './review.module.css'
import type { Queue } from './use-queue'

/** Questions weigh most, then work that is in doubt. */
const concern = (repo: RepoReport): number =>
  1000 * repo.questions.length + 10 * (repo.unverified + repo.rejected + repo.other) + Math.sign(repo.verified)

function Totals({ report }: { report: Report }): ReactElement {
  const sum = (of: (repo: RepoReport) => number): number => report.repos.reduce((all, repo) => all + of(repo), 0)
  const totals: [string, number | string, Tone][] = [
    ['Verified', sum((repo) => repo.verified), 'verified'],
    ['Unverified', sum((repo) => repo.unverified), 'neutral'],
    ['Rejected', sum((repo) => repo.rejected + (repo.rejectedByUser ?? 0)), 'rejected'],
    ['Unfinished', sum((repo) => repo.other), 'neutral'],
    ['Questions', sum((repo) => repo.questions.length), 'attention'],
    ['Spent', formatUsage(report), 'neutral'],
  ]
  return (
    <dl className={styles.totals}>
      {totals.map(([label, value, tone]) => (
        <div key={label} data-tone={value && tone !== 'neutral' ? tone : undefined}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

function NextStep({ queue: { items, place, go, accept } }: { queue: Queue }): ReactElement {
  if (items.length === 0) {
    return (
      <Callout icon={Coffee} title="Everything is reviewed">
        Iterations appear here as they end, riskiest first.
      </Callout>
    )
  }
  const safe = items.filter(({ risk, verdict }) => risk === 'low' && verdict === 'verified')
  const risky = items.filter(({ risk }) => risk !== 'low').length
  const acceptMany = (chosen: ReviewItem[]): void => {
    accept(chosen)
    toast(`Marked ${plural(chosen.length, 'iteration')} as reviewed. Press U to undo.`)
  }
  return (
    <div className={styles.next}>
      <p>
        <strong>
          {risky > 0
            ? `${plural(risky, 'iteration needs', 'iterations need')} a careful look.`
            : 'Nothing looks risky.'}
        </strong>
        <span className="dim">
          <Kbd>J</Kbd> opens {place ? 'the one where you left off' : 'the first'}.
        </span>
      </p>
      {safe.length > 0 && (
        <Button icon={CheckCheck} onPress={() => acceptMany(safe)}>
          Accept {safe.length} low-risk verified
        </Button>
      )}
      <Button variant="primary" icon={ArrowRight} onPress={() => go(place ?? items[0])}>
        {place ? `Resume at ${place.repoName} #${place.iteration}` : 'Start the review'}{' '}
      </Button>
      <Menu trigger={<IconButton icon={Ellipsis} label="More ways to review" />}>
        <MenuItem icon={CheckCheck} onAction={() => acceptMany(items)}>
          Mark everything as reviewed
        </MenuItem>
      </Menu>
    </div>
  )
}

export function ReportPane({ report, queue }: { report: Report; queue: Queue }): ReactElement {
  const acceptAll = useAction(() => client.call('review.acceptAll', {}))
  const repos = report.repos.filter((repo) => repo.ending ?? concern(repo) > 0).sort((a, b) => concern(b) - concern(a))
  return (
    <Page>
      <NextStep queue={queue} />
      {(report.since ?? report.repos.some((repo) => repo.rejectedByUser)) && <Totals report={report} />}
      {report.omitted > 0 && (
        <Callout
          actions={
            <Button size="sm" isPending={acceptAll.pending} onPress={() => acceptAll.run()}>
              Mark all as reviewed, unseen
            </Button>
          }
        >
          {plural(report.omitted, 'older iteration')} will be listed as you review these.
        </Callout>
      )}
      <div className={styles.repos}>
        {repos.map((repo) => (
          <RepoCard key={repo.repoId} report={repo} />
        ))}
      </div>
    </Page>
  )
}
