import { Eye, FileText, FileUp, ListChecks, MessageCircleQuestion, Sparkles } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { NightloopError } from '@shared/errors'
import { dotted, formatUsage, formatUsd } from '@shared/format'
import { AGENT_LABELS, SANDBOX_LABELS } from '@shared/labels'
import { type Draft, type DraftBrief, MAX_IDEA_CHARS } from '@shared/model/draft'
import type { PlanDocument } from '@shared/model/plan'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { type Action, useAction, useCall } from '../../client'
import { hrefOf } from '../../router'
import { Button, Callout, Checkbox, Menu, MenuItem, Page, Row, TextArea, useDraft } from '../../ui'
import styles from './drafting.module.css'

const STAGES = [
  { icon: Eye, title: 'It reads', text: 'An agent studies your code, and changes none of it.' },
  { icon: MessageCircleQuestion, title: 'It may ask', text: 'A few questions, where the code has no answer.' },
  { icon: ListChecks, title: 'You review', text: 'Edit the PRD and tasks before anything is written.' },
]

interface IdeaFormProps {
  repo: RepoStatus
  documents: PlanDocument[]
  draft: Draft | null
  start: Action<[DraftBrief]>
  children: ReactNode
}

async function textOf(file: File): Promise<string> {
  if (file.size > MAX_IDEA_CHARS)
    throw new NightloopError('usage', `${file.name} is over 200 KB. Plan a part at a time.`)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer())
  } catch {
    throw new NightloopError('usage', `${file.name} is not UTF-8 text. Export it as Markdown or plain text.`)
  }
}

export function IdeaForm({ repo, documents, draft, start, children }: IdeaFormProps): ReactElement {
  const [idea, setIdea] = useDraft(`draft-idea:${repo.id}`, draft?.brief.idea ?? '')
  const [mayAsk, setMayAsk] = useDraft('draft-may-ask', true)
  const settings = useCall('settings.get', { repoId: repo.id }).data?.settings
  const append = (text: string): void => setIdea([idea.trim(), text.trim()].filter(Boolean).join('\n\n'))
  const addFile = useAction(async (file: File) => append(await textOf(file)))
  const sources = documents.filter(({ role, exists }) => exists && (role === 'prd' || role === 'spec'))
  const terms =
    settings &&
    dotted(
      AGENT_LABELS[settings.agent],
      settings.model,
      SANDBOX_LABELS[settings.sandbox],
      settings.maxCostUsd !== null && `at most ${formatUsd(settings.maxCostUsd)}`,
      draft && `cost so far: ${formatUsage(draft.usage)}`,
    )

  return (
    <Page>
      <div className={styles.column}>
        <div className={styles.intro}>
          <h2>From an idea to a plan</h2>
          <p className="dim">Say what you want. You get a PRD and tasks small enough for one iteration each.</p>
        </div>
        {children}
        <TextArea
          autoFocus
          label="What should be built?"
          placeholder="Customers should be able to export their orders as CSV, filtered by date…"
          rows={8}
          maxRows={16}
          value={idea}
          onChange={setIdea}
        />
        <Row>
          <Aria.FileTrigger onSelect={(files) => files?.[0] && addFile.run(files[0])}>
            <Button size="sm" icon={FileUp}>
              Add a text file
            </Button>
          </Aria.FileTrigger>
          {sources.length > 0 && (
            <Menu
              trigger={
                <Button size="sm" icon={FileText}>
                  Use a document of the plan
                </Button>
              }
            >
              {sources.map(({ file }) => (
                <MenuItem key={file} onAction={() => append(`Plan what ${file} describes and the code still lacks.`)}>
                  {file}
                </MenuItem>
              ))}
            </Menu>
          )}
          <span className={styles.end}>
            <Checkbox isSelected={mayAsk} onChange={setMayAsk}>
              Let it ask me questions
            </Checkbox>
          </span>
        </Row>
        {settings?.sandbox === 'none' && (
          <Callout tone="attention" title="This repository has no sandbox">
            Only the agent’s own settings keep it from changing your files.
          </Callout>
        )}
        <div className={styles.footer}>
          <p className="dim">
            {terms} ·{' '}
            <a className="link" href={hrefOf(routes.repo(repo.id, 'settings'))}>
              Change
            </a>
          </p>
          <Button
            variant="primary"
            icon={Sparkles}
            isDisabled={idea.trim() === ''}
            isPending={start.pending}
            onPress={() => start.run({ idea, mayAsk, answers: [], revision: null })}
          >
            Draft the plan
          </Button>
        </div>
        <ol className={styles.stages}>
          {STAGES.map(({ icon: Icon, title, text }) => (
            <li key={title}>
              <Icon size={16} aria-hidden />
              <strong>{title}</strong>
              <span className="dim">{text}</span>
            </li>
          ))}
        </ol>
      </div>
    </Page>
  )
}
