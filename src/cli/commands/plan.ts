import { readFileSync, statSync } from 'node:fs'
import { isatty } from 'node:tty'
import type { Command } from 'commander'
import type { Client, TopicInput } from '@shared/contract'
import { messageOf, NightloopError } from '@shared/errors'
import { formatUsage, plural } from '@shared/format'
import { UNKNOWN_USAGE } from '@shared/model/agent'
import { DraftFormat, MAX_IDEA_CHARS, type DraftResult, type DraftTarget } from '@shared/model/draft'
import { cleanEnvironment } from '@main/adapters/process/environment'
import { askQuestions, askVerdict, printProposal } from '../drafting-dialogue'
import { follow, withEngine } from '../engine'
import { EXIT_CODES } from '../exit-codes'
import { watchInterrupts } from '../interrupts'
import { print, printAside, printError, printTable } from '../output/print'
import { startStatusLine } from '../output/status-line'
import { indent, paint } from '../output/text'
import { addSettingFlags, overridesFrom } from '../settings/flags'
import { parseValue } from '../settings/setting'
import { choice } from '../settings/value-kinds'
import { folderAndAgentArgs } from '../trailing-arguments'

type Request = TopicInput<'drafting.attend'>

interface PlanFlags {
  from: string
  format?: string
  add?: boolean
  yes?: boolean
}

const FORMAT = choice(DraftFormat.options)
const MAX_BYTES_PER_CHAR = 4
/** The other flags of `run` are taken too, so that a script can give both commands the same ones. */
const SHOWN_SETTINGS = /^--(agent|model|sandbox|allow-host|env|image|cpus|memory|(idle-)?timeout|max-(cost|tokens))$/

export function addPlanCommand(program: Command): void {
  const command = program
    .command('plan')
    .usage('[options] [DIR] --from FILE [-- ARGS]')
    .argument('[DIR]')
    .allowExcessArguments()
    .description('Have an agent draft a PRD and tasks')
    .requiredOption('--from <FILE>', 'A text file that describes what to build')
    .option(`--format <${FORMAT.placeholder}>`, 'The kind of a new plan (default: agent)')
    .option('--add', 'Add to the plan that exists')
    .option('-y, --yes', 'Ask nothing, as when there is no terminal')
  const ownFlags = command.options.length
  for (const option of addSettingFlags(command).options.slice(ownFlags)) {
    if (!SHOWN_SETTINGS.test(option.long ?? '')) option.hideHelp()
  }
  command.action(async (_dir, flags: PlanFlags) => {
    const [path, agentArgs] = folderAndAgentArgs(command.args)
    const overrides = overridesFrom(command, path, agentArgs)
    if (overrides.plan) {
      throw new NightloopError('usage', '--plan is for one run. Choose the plan with "nightloop config plan FILE".')
    }
    const format = flags.format === undefined ? null : parseValue(FORMAT, flags.format, '--format')
    const attended = isatty(0) && isatty(1) && !flags.yes
    const brief = { idea: readIdea(flags.from), mayAsk: attended, answers: [], revision: null }
    await withEngine(async (client) => {
      const repo = await client.call('repos.add', { path })
      const target = await targetOf(client, repo.id, format, attended || Boolean(flags.add))
      if ((overrides.sandbox ?? repo.sandbox) === 'none') {
        printAside(paint('warning', 'With no sandbox, only the agent’s own settings keep it from changing files.'))
      }
      const env = cleanEnvironment(process.env)
      await draft(client, { repoId: repo.id, brief, spent: UNKNOWN_USAGE, overrides, env }, target, attended)
    })
  })
}

function readIdea(file: string): string {
  const refuse = (cause: string): NightloopError => new NightloopError('usage', `--from: ${file} ${cause}`)
  let text: string | null
  try {
    const fits = statSync(file).size <= MAX_IDEA_CHARS * MAX_BYTES_PER_CHAR
    text = fits ? new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)) : null
  } catch (error) {
    throw refuse(`cannot be read as UTF-8 text (${messageOf(error)}). Name a text or Markdown file.`)
  }
  if (text === null || text.length > MAX_IDEA_CHARS) throw refuse('is over 200,000 characters. Plan a part at a time.')
  if (text.trim() === '') throw refuse('is empty. Describe in it what to build.')
  return text.replaceAll('\r\n', '\n')
}

/** Settled before the agent is called, so that no money goes on a draft that cannot be written. */
async function targetOf(
  client: Client,
  repoId: string,
  format: DraftFormat | null,
  mayAdd: boolean,
): Promise<DraftTarget> {
  const { taskFile, problem } = await follow(client, 'documents', { repoId }, (event) => event)
  if (problem && problem.kind !== 'missing') throw new NightloopError('plan-error', problem.message)
  if (problem || taskFile === null) return format ?? 'agent'
  if (mayAdd && format === null) return 'existing'
  const fix = format === null ? 'Give --add' : 'Give --add, and no --format,'
  throw new NightloopError(
    'usage',
    `There is a plan already, ${taskFile}, and it was left as it is. ${fix} to add to it.`,
  )
}

async function draft(client: Client, first: Request, target: DraftTarget, attended: boolean): Promise<void> {
  const { repoId } = first
  // If the engine is gone, the subscription reports it.
  void watchInterrupts()
    .then(() => client.call('drafting.cancel', { repoId }))
    .catch(() => {})
  for (let request = first; ;) {
    const { usage, reply, problem } = await attend(client, request)
    print(paint('dim', `Cost so far: ${formatUsage(usage)}`))
    if (!reply) {
      if (problem?.answer) printAside('The agent said:\n', paint('dim', indent(problem.answer, 2)))
      printError(`${problem?.message} Nothing was written.`)
      process.exitCode = EXIT_CODES[problem?.outcome ?? 'internal']
      return
    }
    const brief = { ...request.brief, mayAsk: false }
    if (reply.kind === 'questions') {
      brief.answers = await askQuestions(reply.questions)
    } else {
      const placement = { repoId, proposal: reply.proposal, target }
      printProposal(reply.proposal)
      const verdict = attended ? await askVerdict(await client.call('drafting.preview', placement)) : 'write'
      if (verdict === 'drop') return print('Nothing was written.')
      if (verdict === 'write') {
        const files = await client.call('drafting.write', placement)
        printTable(files.map(({ file, isNew }) => [isNew ? 'wrote' : 'added to', file]))
        return print(`Drafted ${plural(reply.proposal.tasks.length, 'task')}. Start with "nightloop run".`)
      }
      brief.revision = { proposal: reply.proposal, wish: verdict.wish }
    }
    request = { ...request, brief, spent: usage }
  }
}

function attend(client: Client, request: Request): Promise<DraftResult> {
  let doing = 'The agent is reading the repository'
  const statusLine = startStatusLine(() => doing)
  return follow(client, 'drafting.attend', request, (event) => {
    if ('reply' in event) return event
    const step = event.steps.at(-1)
    if (step) doing = `${step.tool} ${step.text}`
    return undefined
  }).finally(() => statusLine.stop())
}
