import type { ReactElement } from 'react'
import { PatternMatches } from '@shared/contract/forms'
import { plural } from '@shared/format'
import { useCall } from '../../client'
import { useSettled } from '../../ui'
import { LINES } from './codecs'
import { SettingInput, Setting } from './controls'
import styles from './settings.module.css'
import { useUnsaved } from './store'
import type { Binding } from './use-bindings'

const TYPING_PAUSE_MS = 300

function Matches({ pattern, problem, count, examples }: PatternMatches): ReactElement {
  if (problem) return <li data-tone="rejected">{problem}</li>
  const verb = pattern.startsWith('!') ? 'leaves out' : 'protects'
  return (
    <li data-tone={count > 0 ? 'neutral' : 'attention'}>
      <code>{pattern}</code>{' '}
      {count > 0
        ? `${verb} ${plural(count, 'file')}: ${examples.join(', ')}${count > examples.length ? '…' : ''}`
        : 'matches no committed file yet'}
    </li>
  )
}

/** Says under the field what each pattern matches, as it is typed. */
export function ProtectedPaths({ bound, repoId }: { bound: Binding<string[]>; repoId: string }): ReactElement {
  const text = useSettled(useUnsaved((unsaved) => unsaved[bound.id]) ?? LINES.format(bound.value), TYPING_PAUSE_MS)
  const patterns = (LINES.parse(text) as string[]).filter((line) => !line.startsWith('#'))
  const { data = [], error } = useCall('settings.matchProtected', patterns.length > 0 ? { repoId, patterns } : null)
  const field = (
    <div className={styles.stack}>
      {/* The list below tells of a stored problem, and knows the project's folder. */}
      <SettingInput<string[]>
        bound={{ ...bound, problem: undefined }}
        codec={LINES}
        label="Protected paths"
        placeholder=".github/**"
      />
      {error && (
        <p className={styles.problem} data-tone="rejected">
          {error.message}
        </p>
      )}
      {data.length > 0 && (
        <ul aria-label="What they match" className={styles.matches}>
          {data.map((matches, index) => (
            <Matches key={index} {...matches} />
          ))}
        </ul>
      )}
    </div>
  )
  return (
    <Setting
      label="Protected paths"
      help="An attempt that changes one is rejected. One path or pattern a line, as in a .gitignore."
      below={field}
    />
  )
}
