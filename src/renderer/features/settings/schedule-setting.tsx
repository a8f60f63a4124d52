import type { ReactElement } from 'react'
import { hasWorkLeft } from '@shared/counts'
import { formatTime, formatDuration, sentences, plural, MINUTE_MS } from '@shared/format'
import { Schedule, ClockTime } from '@shared/model/settings'
import { RepoStatus } from '@shared/model/status'
import { type ScheduleWindow, upcomingWindow } from '@shared/schedule'
import { client, useAction } from '../../client'
import { Button, useNow, useDraft, TextField, ChipGroup, Row } from '../../ui'
import { usePreflights } from '../preflight/use-preflights'
import { useConsent } from '../start/use-consent'
import { read, CLOCK } from './codecs'
import { type Words, SwitchSetting } from './controls'
import styles from './settings.module.css'
import type { Binding } from './use-bindings'

const DAY_OPTIONS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'].map((label, index) => ({
  value: String((index + 1) % 7),
  label,
}))
const WEEKNIGHTS: Schedule = { days: [1, 2, 3, 4, 5], from: '23:00', to: '06:30' }
const weekday = new Intl.DateTimeFormat('en-GB', { weekday: 'long' })

/** A schedule as it is typed. */
interface Typed extends Schedule {
  isOn: boolean
}

function describeWindow({ opensAt, closesAt }: ScheduleWindow, now: number): string {
  if (opensAt <= now) return `This window is open now, until ${formatTime(closesAt, now)}.`
  return `Next start: ${weekday.format(opensAt)}, ${formatTime(opensAt, now)}, for ${formatDuration(closesAt - opensAt)}.`
}

interface ApplyProps {
  repos: RepoStatus[]
  /** Null while what is typed is not a schedule. */
  upcoming: ScheduleWindow | null
  now: number
  onApply: () => Promise<void>
  onCancel: () => void
}

/** A schedule starts loops with nobody watching, so it asks now what Start would ask then. */
function Apply({ repos, upcoming, now, onApply, onCancel }: ApplyProps): ReactElement {
  const preflightOf = usePreflights(
    repos.map(({ id }) => id),
    true,
  )
  const consent = useConsent(repos, preflightOf)
  const apply = useAction(async () => {
    for (const { id, sandbox } of repos)
      if (sandbox === 'none') await client.call('runs.confirmNoSandbox', { repoId: id })
    await onApply()
  })
  const isChecked = repos.every(({ id }) => preflightOf(id).doing === null)
  const starting = upcoming && upcoming.opensAt <= now ? repos.filter(hasWorkLeft).length : 0
  return (
    <>
      {consent.questions}
      <div className={styles.line}>
        <span className={`${styles.grow} ${styles.problem}`} data-tone="attention">
          {sentences(
            'Not applied yet.',
            starting > 0 && `Applying it can start ${plural(starting, 'loop')} at once.`,
            !isChecked && 'Running the preflight…',
          )}
        </span>
        <Row>
          <Button onPress={onCancel}>Cancel</Button>
          <Button
            variant="primary"
            isDisabled={!upcoming || !isChecked || !consent.given}
            isPending={apply.pending}
            onPress={() => apply.run()}
          >
            {starting > 0 ? 'Apply and start now' : 'Apply'}
          </Button>
        </Row>
      </div>
    </>
  )
}

interface ScheduleSettingProps extends Words {
  bound: Binding<Schedule | null>
  /** Those that it would start. */
  repos: RepoStatus[]
  /** What they follow while it is off. */
  fallback: Schedule | null
}

/** Edited as a draft and applied whole, since every state on the way is a schedule too, and could start loops. */
export function ScheduleSetting({ bound, repos, fallback, ...words }: ScheduleSettingProps): ReactElement {
  const now = useNow(MINUTE_MS / 4)
  const [last, remember] = useDraft(`last ${bound.id}`, WEEKNIGHTS)
  const [typed, setTyped, discard] = useDraft<Typed>(bound.id, { ...(bound.value ?? last), isOn: bound.value !== null })
  const [from, to] = [read<string>(typed.from, CLOCK, ClockTime), read<string>(typed.to, CLOCK, ClockTime)]
  const whole =
    from.error === undefined && to.error === undefined
      ? { days: typed.days, from: from.value, to: to.value }
      : undefined
  const wanted = typed.isOn ? whole : null
  const isChanged = JSON.stringify(wanted) !== JSON.stringify(bound.value)
  const inForce = wanted === null ? fallback : wanted
  const upcoming = inForce ? upcomingWindow(inForce, now) : null

  const apply = async (schedule: Schedule | null): Promise<void> => {
    if (bound.value) remember(bound.value)
    await bound.save(schedule)
    discard()
  }
  // Switching off needs no second step, unless another schedule then takes over.
  const toggle = async (isOn: boolean): Promise<void> =>
    isOn || (fallback && bound.value) ? setTyped({ ...typed, isOn }) : apply(null)
  const end = (key: 'from' | 'to', label: string, error?: string): ReactElement => (
    <TextField
      aria-label={label}
      className={styles.short}
      value={typed[key]}
      error={error && 'Not a time'}
      onChange={(text) => setTyped({ ...typed, [key]: text })}
    />
  )
  const editor = (
    <div className={styles.stack}>
      {typed.isOn && (
        <div className={styles.line}>
          <div className={styles.days}>
            <ChipGroup
              aria-label="Days on which it starts"
              options={DAY_OPTIONS}
              value={typed.days.map(String)}
              onChange={(days) => days.length > 0 && setTyped({ ...typed, days: days.map(Number).sort() })}
            />
          </div>
          <span className="dim">From</span>
          {end('from', 'From', from.error)}
          <span className="dim">to</span>
          {end('to', 'To', to.error)}
        </div>
      )}
      {upcoming && (
        <p role="status">
          {sentences(!typed.isOn && 'It follows the schedule for all repositories.', describeWindow(upcoming, now))}
        </p>
      )}
      {isChanged && (
        <Apply repos={repos} upcoming={upcoming} now={now} onApply={() => apply(wanted ?? null)} onCancel={discard} />
      )}
    </div>
  )
  return (
    <SwitchSetting {...words} bound={{ value: typed.isOn, save: toggle }} below={(typed.isOn || fallback) && editor} />
  )
}
