import { type LucideIcon, Send, Sparkles } from 'lucide-react'
import type { ReactElement, ReactNode, Ref } from 'react'
import type { Draft } from '@shared/model/draft'
import type { PlanDocument } from '@shared/model/plan'
import { hrefOf } from '../../router'
import { Spinner, usePhone } from '../../ui'
import styles from './document-list.module.css'
import { type Place, routeTo } from './place'
import { nameOf, ROLES } from './roles'

const GROUPS: Record<string, PlanDocument['role'][]> = {
  'What to build': ['prd', 'summary', 'spec'],
  'How to work': ['prompt', 'steering', 'guide'],
  'The loop': ['log'],
}

interface DocumentListProps {
  repoId: string
  documents: PlanDocument[]
  unsaved: string[]
  draft: Draft | null | undefined
  current: Place
  outlineRef: Ref<HTMLDivElement>
}

function draftNote(draft: Draft | null | undefined): ReactNode {
  if (draft?.working) return <Spinner />
  if (draft?.problem) return <small data-tone="rejected">Failed</small>
  return draft?.reply && <small data-tone="attention">Waiting</small>
}

function bringIntoView(link: HTMLElement | null): void {
  link?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
}

export function DocumentList({
  repoId,
  documents,
  unsaved,
  draft,
  current,
  outlineRef,
}: DocumentListProps): ReactElement {
  const isPhone = usePhone()
  const entry = (place: Place, Icon: LucideIcon, label: string, note?: ReactNode): ReactElement => {
    const route = routeTo(repoId, place)
    const isCurrent = route === routeTo(repoId, current)
    return (
      <a
        key={route}
        href={hrefOf(route)}
        ref={isPhone && isCurrent ? bringIntoView : undefined}
        aria-current={isCurrent ? 'page' : undefined}
      >
        <Icon size={15} aria-hidden />
        <span className="truncate" title={'file' in place ? place.file : undefined}>
          {label}
        </span>
        {note}
      </a>
    )
  }
  const noteOn = ({ file, exists }: PlanDocument): ReactNode =>
    unsaved.includes(file) ? <small data-tone="attention">Unsaved</small> : !exists && <small>None</small>

  return (
    <div className={styles.side}>
      <nav aria-label="Documents" className={styles.list}>
        {entry({ view: 'draft' }, Sparkles, 'Draft a plan', draftNote(draft))}
        {Object.entries(GROUPS).map(([title, roles]) => {
          const members = roles.flatMap((role) => documents.filter((document) => document.role === role))
          const entries = members.map((document) =>
            entry({ file: document.file }, ROLES[document.role].icon, nameOf(document, documents), noteOn(document)),
          )
          if (roles.includes('log')) entries.push(entry({ view: 'next' }, Send, 'Next iteration'))
          return (
            entries.length > 0 && (
              <div key={title} role="group" aria-label={title}>
                <span className={styles.group} aria-hidden>
                  {title}
                </span>
                {entries}
              </div>
            )
          )
        })}
      </nav>
      <div ref={outlineRef} className={styles.slot} />
    </div>
  )
}
