import { QrCode } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import type { PhoneStatus } from '@shared/contract/replies'
import { Webhook, type GlobalSettings } from '@shared/model/settings'
import { client, useAction, useTopic } from '../../client'
import { Button } from '../../ui'
import { Setting, SwitchSetting } from './controls'
import { Group } from './settings-layout'
import settings from './settings.module.css'
import type { Bind, Binding } from './use-bindings'
import { ListeningMark, Pairing, SetUpForm, Value } from '../replies/pairing'

/** A topic's name is its password, so a bare server gets one that cannot be guessed. */
function topicAddress(typed: string): string {
  const address = typed.includes('://') ? typed : `https://${typed}`
  if (!Webhook.shape.url.safeParse(address).success) throw new Error('Give the address of a server, such as ntfy.sh.')
  const url = new URL(address)
  const digits = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, '0'))
  if (url.pathname === '/') url.pathname = `nightloop-${digits.join('')}`
  return url.href
}

function NtfyTopic({ topic, isNew }: { topic: PhoneStatus['ntfy'][number]; isNew: boolean }): ReactElement {
  const [isShown, setShown] = useState(isNew)
  const pairing = (
    <Pairing link={topic.link} title="QR code that subscribes the ntfy app">
      <p>On Android, scan this to subscribe. On an iPhone, enter these in the ntfy app.</p>
      <Value name="Server" text={topic.server} />
      <Value name="Topic" text={topic.topic} />
    </Pairing>
  )
  return (
    <Setting
      label={new URL(topic.server).host}
      help={topic.problem ?? 'Whoever can read the topic can press its buttons.'}
      below={isShown && pairing}
    >
      <div className={settings.line}>
        <ListeningMark {...topic} />
        <Button icon={QrCode} onPress={() => setShown(!isShown)}>
          {isShown ? 'Hide the code' : 'Pair a phone'}
        </Button>
      </div>
    </Setting>
  )
}

function Ntfy({ topics, webhooks }: { topics: PhoneStatus['ntfy']; webhooks: Binding<Webhook[]> }): ReactElement {
  const [isNew] = useState(topics.length === 0)
  const add = (typed: string): Promise<void> =>
    webhooks.save([...webhooks.value, { kind: 'ntfy', url: topicAddress(typed) }])
  return (
    <Group title="ntfy">
      {topics.map((topic, index) => (
        <NtfyTopic key={index} topic={topic} isNew={isNew} />
      ))}
      {topics.length === 0 && (
        <Setting
          label="Server"
          help="ntfy.sh needs no account, or name your own. A topic is made for you and added to the webhooks."
          below={<SetUpForm label="ntfy server" placeholder="ntfy.sh" action="Make a topic" onSubmit={add} />}
        />
      )}
    </Group>
  )
}

function Telegram({ telegram }: Pick<PhoneStatus, 'telegram'>): ReactElement {
  const disconnect = useAction(() => client.call('replies.disconnectTelegram', {}))
  if (!telegram) {
    const connect = (token: string): Promise<void> => client.call('replies.connectTelegram', { token })
    return (
      <Setting
        label="Your own bot"
        help="In Telegram, send /newbot to @BotFather and paste the token that it gives you."
        below={<SetUpForm label="Bot token" placeholder="123456:ABC…" action="Connect" isSecret onSubmit={connect} />}
      />
    )
  }
  const { bot, chat, link, problem } = telegram
  const pairing = link && (
    <Pairing link={link} title="QR code that opens the bot in Telegram">
      <p>Scan this with your phone’s camera, then press Start. It pairs one chat, once.</p>
      <Value name="Link" text={link} />
    </Pairing>
  )
  return (
    <Setting
      label={`@${bot}`}
      help={problem ?? (chat === null ? 'No chat is paired yet.' : `Paired with ${chat}. No other chat counts.`)}
      below={pairing}
    >
      <div className={settings.line}>
        <ListeningMark {...telegram} />
        <Button isPending={disconnect.pending} onPress={() => disconnect.run()}>
          Disconnect
        </Button>
      </div>
    </Setting>
  )
}

function TestQuestion({ status }: { status: PhoneStatus }): ReactElement {
  const [results, setResults] = useState<CallOutput<'replies.test'>>([])
  const test = useAction(async () => setResults(await client.call('replies.test', {})))
  const isPaired = status.ntfy.length > 0 || Boolean(status.telegram?.chat)
  const progress = (): string => {
    if (status.testAnswer !== null) return `Your phone answered “${status.testAnswer}”. Replies work.`
    if (results.some(({ problem }) => problem === null)) return 'Sent. Press one of its buttons on your phone.'
    return isPaired ? 'Goes to your phone and back, and touches no task.' : 'Set up ntfy or Telegram first.'
  }
  const failures = results.filter(({ problem }) => problem !== null)
  return (
    <Setting
      label="Test question"
      help={<span role="status">{progress()}</span>}
      below={
        failures.length > 0 && (
          <p role="alert" className={settings.problem} data-tone="rejected">
            {failures.map(({ target, problem }) => `${target}: ${problem}`).join('\n')}
          </p>
        )
      }
    >
      <Button isDisabled={!isPaired} isPending={test.pending} onPress={() => test.run()}>
        Send a test question
      </Button>
    </Setting>
  )
}

export function PhoneSettings({ bind }: { bind: Bind<GlobalSettings> }): ReactElement {
  const replies = bind('replies')
  const { data } = useTopic('replies', {})
  const status = replies.value ? data : undefined
  return (
    <>
      <Group title="Answer without getting up">
        <SwitchSetting
          bound={replies}
          label="Replies from your phone"
          help="A question arrives with a button for each option, and your answer resumes the loop. A reply can do nothing else, and no port is opened."
        />
        {status && <TestQuestion status={status} />}
      </Group>
      {status && <Ntfy topics={status.ntfy} webhooks={bind('webhooks')} />}
      {status && (
        <Group title="Telegram">
          <Telegram telegram={status.telegram} />
        </Group>
      )}
    </>
  )
}
