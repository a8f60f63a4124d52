import { dotted, formatRoughDuration, formatTime, formatUsage, plural } from '@shared/format'
import { endingLabel, verdictLabel, WAIT_LABELS } from '@shared/labels'
import type { IterationRow } from '@shared/model/iteration'
import { hasNews, type RepoReport, type Report, type ReviewItem } from '@shared/model/review'
import { markdownLiteral as literal } from '@shared/text'
import { scrub } from '@main/adapters/process/scrub'

/** Someone else's words on one line, without secrets, and with nothing that Markdown, HTML or a mention would act on. */
function words(text: string): string {
  return literal(scrub(text))
}

export function reportAsMarkdown(report: Report): string {
  const shown = report.repos.filter(hasNews)
  if (shown.length === 0) return '# Nightloop report\n\nNothing is new since the last review.\n'
  const summary = dotted(
    report.since && `Since ${formatTime(report.since)}`,
    plural(report.items.length + report.omitted, 'iteration'),
    `spend ${formatUsage(report)}`,
  )
  const sections = shown.map((repo) =>
    section(
      repo,
      report.items.filter(({ repoId }) => repoId === repo.repoId),
    ),
  )
  return `${['# Nightloop report', summary, ...sections].join('\n\n')}\n`
}

function section(repo: RepoReport, items: ReviewItem[]): string {
  const idle = repo.idle.map(
    ({ reason, ms }) => `${reason === 'stopped' ? 'Not running' : WAIT_LABELS[reason]} ${formatRoughDuration(ms)}`,
  )
  const facts = [
    `${repo.verified} verified, ${repo.unverified} unverified, ${repo.rejected} rejected${repo.other ? `, ${repo.other} other` : ''}`,
    ...(repo.rejectedByUser ? [`${repo.rejectedByUser} rejected by you`] : []),
    dotted(
      `${plural(repo.commits, 'commit')} kept`,
      `+${repo.linesAdded} −${repo.linesRemoved}`,
      `worked ${formatRoughDuration(repo.workedMs)}`,
      `spend ${formatUsage(repo)}`,
    ),
    repo.ending ? `${endingLabel(repo.ending)}: ${words(repo.ending.message)}` : 'Still running',
    ...(idle.length > 0 ? [`Idle: ${idle.join(', ')}`] : []),
    ...repo.questions.map((question) => `**Question:** ${words(question)}`),
  ]
  const rows = items.map(
    (item) =>
      `| ${item.iteration} | ${titleOf(item)} | ${verdictLabel(item)} | ${item.risk} | ${item.why.map(words).join(' ')} |`,
  )
  const table =
    rows.length > 0 ? ['', '| Iteration | Task | Verdict | Risk | Why |', '|---|---|---|---|---|', ...rows] : []
  return [`## ${literal(repo.name)}`, '', ...facts.map((fact) => `- ${fact}`), ...table].join('\n')
}

const titleOf = ({ taskId, title }: IterationRow): string => dotted(taskId && literal(taskId), words(title))
