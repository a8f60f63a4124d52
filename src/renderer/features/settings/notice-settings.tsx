import { Plus, X } from 'lucide-react'
import { useState, type FormEvent, type ReactElement } from 'react'
import { NOTICE_LABELS } from '@shared/labels'
import { NoticeKind, Webhook, GlobalSettings } from '@shared/model/settings'
import { useAction, currentOverview, refresh } from '../../client'
import { Badge, Button, Checkbox, IconButton, optionsOf, Select, TextField, toast } from '../../ui'
import { LastResult } from '../notices/last-result'
import { TestNotice } from '../notices/test-notice'
import { read, TEXT, CLOCK_RANGE } from './codecs'
import { OptionalSetting, Setting, TextSetting, SettingInput } from './controls'
import { Group } from './settings-layout'
import styles from './settings.module.css'
import { useUnsaved } from './store'
import type { Bind, Binding } from './use-bindings'

const WEBHOOK_LABELS: Record<Webhook['kind'], string> = {
  ntfy: 'ntfy',
  slack: 'Slack',
  discord: 'Discord',
  json: 'Plain JSON',
}

function Rule({
  bound,
  kind,
  channel,
}: {
  bound: Binding<NoticeKind[]>
  kind: NoticeKind
  channel: string
}): ReactElement {
  const save = useAction((on: boolean) =>
    bound.save(on ? [...bound.value, kind] : bound.value.filter((other) => other !== kind)),
  )
  return (
    <td>
      <Checkbox
        aria-label={`${channel}: ${NOTICE_LABELS[kind]}`}
        isSelected={bound.value.includes(kind)}
        onChange={save.run}
      />
    </td>
  )
}

function Webhooks({ bound }: { bound: Binding<Webhook[]> }): ReactElement {
  const [kind, setKind] = useState<Webhook['kind']>('ntfy')
  const url = useUnsaved((unsaved) => unsaved[bound.id]) ?? ''
  const setUrl = (text: string): void => useUnsaved.setState({ [bound.id]: text })
  const add = useAction(
    async (event: FormEvent) => {
      event.preventDefault()
      const reading = read<string>(url, TEXT, Webhook.shape.url)
      if (reading.error !== undefined) throw new Error(reading.error)
      await bound.save([...bound.value, { kind, url: reading.value }])
      setUrl('')
    },
    { inline: true },
  )
  const remove = useAction(async (webhook: Webhook) => {
    await bound.save(bound.value.filter((other) => other !== webhook))
    await refresh('notices.results')
    const undo = (): Promise<void> => {
      // Into the list as it is by then, which may have changed.
      const webhooks = [...(currentOverview()?.settings.webhooks ?? [])]
      if (!webhooks.some(({ url }) => url === webhook.url)) webhooks.splice(bound.value.indexOf(webhook), 0, webhook)
      return bound.save(webhooks).then(() => refresh('notices.results'))
    }
    toast('The webhook is removed.', { undo })
  })
  return (
    <div className={styles.stack}>
      {bound.value.map((webhook, index) => (
        <div key={index}>
          <div className={styles.line}>
            <Badge>{WEBHOOK_LABELS[webhook.kind]}</Badge>
            <code className={`${styles.grow} truncate`}>{new URL(webhook.url).origin}/…</code>
            <IconButton size="sm" icon={X} label={`Remove webhook ${index + 1}`} onPress={() => remove.run(webhook)} />
          </div>
          <LastResult index={index} />
        </div>
      ))}
      {bound.problem && (
        <p className={styles.problem} data-tone="rejected">
          {bound.problem}
        </p>
      )}
      <form className={`${styles.line} ${styles.top}`} onSubmit={add.run}>
        <Select
          aria-label="Kind of webhook"
          options={optionsOf(WEBHOOK_LABELS)}
          value={kind}
          onChange={setKind}
          className={styles.medium}
        />
        <TextField
          aria-label="Address of the webhook"
          placeholder="https://…"
          mono
          className={styles.grow}
          value={url}
          onChange={setUrl}
          error={add.error?.message}
        />
        <Button type="submit" icon={Plus} isDisabled={!url.trim()} isPending={add.pending}>
          Add
        </Button>
      </form>
    </div>
  )
}

export function NoticeSettings({ bind }: { bind: Bind<GlobalSettings> }): ReactElement {
  return (
    <>
      <TestNotice />
      <Group title="What is worth a notification">
        <table className={styles.rules}>
          <thead>
            <tr>
              <th>When</th>
              <th>Desktop</th>
              <th>Webhooks</th>
            </tr>
          </thead>
          <tbody>
            {NoticeKind.options.map((kind) => (
              <tr key={kind}>
                <th scope="row">{NOTICE_LABELS[kind]}</th>
                <Rule bound={bind('notify')} kind={kind} channel="Desktop" />
                <Rule bound={bind('notifyWebhooks')} kind={kind} channel="Webhooks" />
              </tr>
            ))}
          </tbody>
        </table>
        <OptionalSetting
          bound={bind('quietHours')}
          initial={{ from: '23:00', to: '07:00' }}
          label="Quiet hours"
          help="Notifications and webhooks are held back until they end. The inbox still fills."
        >
          {(hours) => (
            <div className={styles.medium}>
              <SettingInput
                bound={{ ...hours, schema: GlobalSettings.shape.quietHours.unwrap() }}
                codec={CLOCK_RANGE}
                label="From and to"
              />
            </div>
          )}
        </OptionalSetting>
      </Group>
      <Group title="Away from this machine">
        <Setting
          label="Webhooks"
          help="They name the repository, the task and the reason, and carry no code."
          below={<Webhooks bound={bind('webhooks')} />}
        />
        <TextSetting
          bound={bind('heartbeatUrl')}
          codec={TEXT}
          mono
          label="Heartbeat address"
          help="Called regularly, so that a monitoring service can tell you when this machine has gone quiet."
          placeholder="https://…"
        />
      </Group>
    </>
  )
}
