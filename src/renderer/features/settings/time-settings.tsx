import type { ReactElement } from 'react'
import { ClockTime, type Schedule } from '@shared/model/settings'
import { useAction } from '../../client'
import { ChipGroup } from '../../ui'
import { CLOCK } from './codecs'
import { OptionalSetting, SettingInput, type Words } from './controls'
import styles from './settings.module.css'
import { partOf, type Binding } from './use-bindings'

type Present<T> = Pick<Binding<T>, 'id' | 'value' | 'save'>

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'].map((label, index) => ({
  value: String((index + 1) % 7),
  label,
}))
const WEEKNIGHTS: Schedule = { days: [1, 2, 3, 4, 5], from: '23:00', to: '06:30' }

export function TimeWindow<T extends { from: string; to: string }>({ span }: { span: Present<T> }): ReactElement {
  const end = (key: 'from' | 'to', label: string): ReactElement => {
    const bound = partOf(
      { ...span, save: (ends: Pick<Schedule, 'from' | 'to'>) => span.save({ ...span.value, ...ends }) },
      key,
      ClockTime,
    )
    return (
      <div className={styles.short}>
        <SettingInput<string> bound={bound} codec={CLOCK} label={label} />
      </div>
    )
  }
  return (
    <div className={styles.line}>
      <span className="dim">From</span>
      {end('from', 'From')}
      <span className="dim">to</span>
      {end('to', 'To')}
    </div>
  )
}

function Days({ schedule }: { schedule: Present<Schedule> }): ReactElement {
  const save = useAction((days: string[]) => schedule.save({ ...schedule.value, days: days.map(Number).sort() }))
  return (
    <ChipGroup
      aria-label="Days on which it starts"
      options={DAYS}
      value={schedule.value.days.map(String)}
      onChange={(days) => days.length > 0 && save.run(days)}
    />
  )
}

export function ScheduleSetting(props: Words & { bound: Binding<Schedule | null> }): ReactElement {
  return (
    <OptionalSetting {...props} initial={WEEKNIGHTS}>
      {(schedule) => (
        <div className={styles.line}>
          <div className={styles.grow}>
            <Days schedule={schedule} />
          </div>
          <TimeWindow span={schedule} />
        </div>
      )}
    </OptionalSetting>
  )
}
