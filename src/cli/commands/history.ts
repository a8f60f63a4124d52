import type { Command } from 'commander'
import type { Client } from '@shared/contract'
import { formatTime, plural } from '@shared/format'
import type { IterationRow } from '@shared/model/iteration'
import { wasRewound } from '@shared/rewound'
import { taskName } from '@shared/task-names'
import { findRepo, withEngine } from '../engine'
import { existingFolder } from '../folders'
import { print, printJson, printTable } from '../output/print'
import { oneLine, paint } from '../output/text'
import { figuresOf, verdictSpan } from '../output/verdicts'

const PAGE_ROWS = 1000
const TITLE_CHARS = 50

export function addHistoryCommand(program: Command): void {
  program
    .command('history')
    .argument('[DIR]')
    .description("List a repository's iterations, oldest first")
    .option('--json', 'Print JSON')
    .action(async (dir: string | undefined, { json }: { json?: boolean }) => {
      const path = existingFolder(dir)
      const rows = await withEngine(async (client) => {
        const repo = await findRepo(client, path)
        return repo ? readHistory(client, repo.id) : []
      })
      if (json) printJson(rows)
      else if (rows.length === 0) print('No iterations yet. Start a loop with "nightloop run".')
      else show(rows)
    })
}

async function readHistory(client: Client, repoId: string): Promise<IterationRow[]> {
  const rows: IterationRow[] = []
  let before: number | undefined
  do {
    const page = await client.call('history.list', { repoId, withWorktrees: true, limit: PAGE_ROWS, before })
    rows.push(...page.rows)
    before = page.next ?? undefined
  } while (before !== undefined)
  return rows.reverse()
}

function show(rows: IterationRow[]): void {
  printTable(
    rows.map((row) => [
      paint('accent', `#${row.iteration}`),
      paint('dim', formatTime(row.startedAt)),
      verdictSpan(row.verdict, row.asks),
      oneLine(taskName(row), TITLE_CHARS),
      paint('dim', figuresOf(row)),
      paint('warning', row.flags.length > 0 ? `⚑ ${plural(row.flags.length, 'flag')}` : ''),
      row.review?.decision === 'rejected' ? 'undone' : wasRewound(row) ? 'rewound' : '',
    ]),
  )
}
