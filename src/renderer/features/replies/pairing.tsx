import { Check, Unplug } from 'lucide-react'
import { QRCodeSVG } from 'qrcode.react'
import { useState, type FormEvent, type ReactElement, type ReactNode } from 'react'
import type { Listening } from '@shared/contract/replies'
import { useAction } from '../../client'
import { Button, CopyButton, Mark, TextField } from '../../ui'
import settings from '../settings/settings.module.css'
import styles from './replies.module.css'

/** Black on white in either theme, since some cameras cannot read a code the other way round. */
export function Pairing({ link, title, children }: { link: string; title: string; children: ReactNode }): ReactElement {
  return (
    <div className={styles.pairing}>
      <QRCodeSVG value={link} title={title} size={168} level="M" marginSize={4} />
      <div className={styles.steps}>{children}</div>
    </div>
  )
}

export function Value({ name, text }: { name: string; text: string }): ReactElement {
  return (
    <div className={styles.value}>
      <span className="dim">{name}</span>
      <code>{text}</code>
      <CopyButton text={text} label={`Copy the ${name.toLowerCase()}`} />
    </div>
  )
}

export function ListeningMark({ connected, problem }: Listening): ReactElement {
  if (problem) {
    return (
      <Mark tone="attention" icon={Unplug}>
        No replies
      </Mark>
    )
  }
  return (
    <Mark tone={connected ? 'running' : 'neutral'} icon={connected ? Check : Unplug}>
      {connected ? 'Listening' : 'Connecting'}
    </Mark>
  )
}

interface SetUpProps {
  label: string
  placeholder: string
  action: string
  isSecret?: boolean
  onSubmit: (text: string) => Promise<unknown>
}

/** The text is held only here. A draft would be saved, and sent to every page. */
export function SetUpForm({ label, placeholder, action, isSecret, onSubmit }: SetUpProps): ReactElement {
  const [text, setText] = useState('')
  const submit = useAction(
    async (event: FormEvent) => {
      event.preventDefault()
      await onSubmit(text.trim())
    },
    { inline: true },
  )
  return (
    <form className={`${settings.line} ${settings.top}`} onSubmit={submit.run}>
      <TextField
        aria-label={label}
        placeholder={placeholder}
        type={isSecret ? 'password' : 'text'}
        autoComplete="off"
        mono
        className={settings.grow}
        value={text}
        onChange={setText}
        error={submit.error?.message}
      />
      <Button type="submit" isDisabled={!text.trim()} isPending={submit.pending}>
        {action}
      </Button>
    </form>
  )
}
