import { Check } from 'lucide-react'
import { useState, type ReactElement, type ReactNode, type KeyboardEvent } from 'react'
import { useAction } from '../../client'
import { Select, Switch, TextArea, TextField, type Option, useDraft } from '../../ui'
import { read, type Codec } from './codecs'
import styles from './settings.module.css'
import { useUnsaved } from './store'
import type { Binding } from './use-bindings'

export interface Words {
  label: string
  help?: ReactNode
}

/** A setting's words at the left and its control at the right; `below` takes the full width. */
export function Setting({
  label,
  help,
  below,
  children,
}: Words & { below?: ReactNode; children?: ReactNode }): ReactElement {
  return (
    <div className={styles.setting}>
      <div className={styles.words}>
        <h3>{label}</h3>
        {help && <p>{help}</p>}
      </div>
      {children && <div className={styles.control}>{children}</div>}
      {below && <div className={styles.below}>{below}</div>}
    </div>
  )
}

interface InputProps<T> {
  bound: Binding<T>
  codec: Codec<T>
  label: string
  placeholder?: string
  mono?: boolean
}

/** Saves when the field is left, or on Enter. Text that is not in effect stays, marked as unsaved or with the reason. */
export function SettingInput<T>({ bound, codec, label, placeholder, mono }: InputProps<T>): ReactElement {
  const saved = codec.format(bound.value)
  const text = useUnsaved((unsaved) => unsaved[bound.id]) ?? saved
  const setText = (next: string | undefined): void => useUnsaved.setState({ [bound.id]: next })
  const [phase, setPhase] = useState<'resting' | 'typing' | 'saved'>('resting')
  const reading = read(text, codec, bound.schema)
  const commit = useAction(
    async () => {
      setPhase('resting')
      if (text === saved) return setText(undefined)
      if (reading.error !== undefined) return
      await bound.save(reading.value)
      setText(undefined)
      setPhase((now) => (now === 'typing' ? now : 'saved'))
    },
    { inline: true },
  )
  const refusal = phase === 'typing' ? null : (reading.error ?? commit.error?.message)
  const isUnsaved = text !== saved
  const props = {
    'aria-label': label,
    placeholder,
    value: text,
    error: isUnsaved ? refusal : bound.problem,
    isReadOnly: commit.pending,
    onBlur: () => commit.run(),
    onKeyDown: (event: KeyboardEvent & { continuePropagation: () => void }) =>
      event.key === 'Enter' && (!codec.multiline || event.ctrlKey || event.metaKey)
        ? commit.run()
        : event.continuePropagation(),
    onChange: (next: string) => {
      setPhase('typing')
      setText(next)
    },
  }
  return (
    <div className={styles.input}>
      {codec.multiline ? <TextArea {...props} mono rows={2} /> : <TextField {...props} mono={mono} unit={codec.unit} />}
      <span role="status" className={styles.saved}>
        {isUnsaved && <span data-unsaved>Not saved</span>}
        {phase === 'saved' && !isUnsaved && (
          <span>
            <Check size={11} aria-hidden /> Saved
          </span>
        )}
      </span>
    </div>
  )
}

export function TextSetting<T>({ help, ...props }: InputProps<T> & Words): ReactElement {
  return (
    <Setting label={props.label} help={help}>
      <SettingInput {...props} />
    </Setting>
  )
}

export function SwitchSetting({
  bound,
  below,
  ...words
}: Words & { bound: Pick<Binding<boolean>, 'value' | 'save'>; below?: ReactNode }): ReactElement {
  const save = useAction(bound.save)
  return (
    <Setting {...words} below={below}>
      <Switch aria-label={words.label} isSelected={bound.value} onChange={save.run} />
    </Setting>
  )
}

export function SelectSetting<T extends string>({
  bound,
  options,
  below,
  ...words
}: Words & { bound: Pick<Binding<T>, 'value' | 'save'>; options: Option<T>[]; below?: ReactNode }): ReactElement {
  const save = useAction(bound.save)
  return (
    <Setting {...words} below={below}>
      <Select
        aria-label={words.label}
        options={options}
        value={bound.value}
        onChange={save.run}
        className={styles.input}
      />
    </Setting>
  )
}

/** Switches a setting between null and the value that it last had, or else `initial`. */
export function useSwitchOff<T>({ id, value, save }: Binding<T | null>, initial: T): (on: boolean) => Promise<void> {
  const [last, remember] = useDraft(`last ${id}`, initial)
  return (on) => {
    if (value !== null) remember(value)
    return save(on ? last : null)
  }
}

interface OptionalProps<T> extends Words {
  bound: Binding<T | null>
  /** The value that it takes on being switched on for the first time. Later it gets back the one that it had. */
  initial: T
  children: (present: Pick<Binding<T>, 'id' | 'value' | 'save'>) => ReactNode
}

/** A setting that is off when null, and shows its controls when on. */
export function OptionalSetting<T>({ bound, initial, children, ...words }: OptionalProps<T>): ReactElement {
  const { id, value, save } = bound
  const toggle = useSwitchOff(bound, initial)
  return (
    <SwitchSetting
      {...words}
      bound={{ value: value !== null, save: toggle }}
      below={value !== null && children({ id, value, save })}
    />
  )
}
