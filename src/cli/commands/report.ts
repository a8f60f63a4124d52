import { type Command, Option } from 'commander'
import { dotted, formatDuration, formatUsage, plural, UNKNOWN } from '@shared/format'
import { endingLabel } from '@shared/labels'
import { hasNews, type RepoReport, type Report } from '@shared/model/review'
import { withEngine } from '../engine'
import { print, printJson, printTable, shortPath } from '../output/print'
import { indent, oneLine, paint } from '../output/text'
import { verdictSpan } from '../output/verdicts'

const RISKIEST_SHOWN = 10
const TITLE_CHARS = 40

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('Sum up the work that has not been reviewed yet')
    .option('--json', 'Print JSON')
    .addOption(new Option('--markdown', 'Print the whole report as Markdown').conflicts('json'))
    .action(({ json, markdown }: { json?: boolean; markdown?: boolean }) =>
      withEngine(async (client) => {
        if (markdown) return print((await client.call('review.markdown', {})).trimEnd())
        const report = await client.call('review.report', {})
        if (json) printJson({ since: report.since, repos: report.repos })
        else show(report)
      }),
    )
}

function show({ repos, items }: Report): void {
  if (!repos.some(hasNews)) return print('Nothing is waiting for review.')
  repos.filter(hasNews).forEach(showRepo)
  const risky = items.filter(({ risk }) => risk !== 'low').slice(0, RISKIEST_SHOWN)
  if (risky.length > 0) print(paint('bold', 'Look at these first'))
  printTable(
    risky.map((item) => [
      `${item.repoName} #${item.iteration}`,
      verdictSpan(item.verdict, item.asks),
      oneLine(item.title, TITLE_CHARS),
      paint('dim', item.why[0] ?? ''),
    ]),
  )
}

function showRepo(repo: RepoReport): void {
  const usage = formatUsage(repo)
  const others = dotted(
    `${repo.unverified} unverified`,
    `${repo.rejected} rejected`,
    repo.other > 0 && `${repo.other} other`,
    plural(repo.commits, 'commit'),
    formatDuration(repo.workedMs),
    usage !== UNKNOWN && usage,
  )
  print(paint('bold', repo.name), paint('dim', ` ${shortPath(repo.path)}`))
  print('   ', paint(repo.verified > 0 ? 'good' : 'plain', `${repo.verified} verified`), ` · ${others}`)
  if (repo.ending) print(paint('dim', `   Last run: ${endingLabel(repo.ending)}`))
  for (const question of repo.questions) print(paint('warning', `   ? ${indent(question, 5).trimStart()}`))
  print()
}
