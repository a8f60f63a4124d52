import { Bell, Bot, Check, HardDrive, MoonStar, Server, SlidersHorizontal, Smartphone, Unplug } from 'lucide-react'
import type { ReactElement } from 'react'
import { GlobalSettings } from '@shared/model/settings'
import { RepoStatus } from '@shared/model/status'
import { desktop, useOverview, saveGlobalSettings, useCalls } from '../../client'
import { Mark, optionsOf, Page, PageHeader } from '../../ui'
import { ToolsPanel } from '../first-run/tools-panel'
import { PhoneSettings } from './phone-settings'
import { CLOCK, DOLLARS, NUMBER, numberOf, SECONDS, TEXT, TOKENS, ENTRIES } from './codecs'
import { SelectSetting, Setting, SwitchSetting, TextSetting } from './controls'
import { Diagnostics } from './diagnostics'
import { DiskUsePanel } from './disk-use-panel'
import { NoticeSettings } from './notice-settings'
import { ScheduleSetting } from './schedule-setting'
import { Group, SettingsLayout } from './settings-layout'
import { useBindings, type Bind } from './use-bindings'

type Props = { bind: Bind<GlobalSettings> }

const THEMES = optionsOf<GlobalSettings['theme']>({ system: 'Follow the system', light: 'Light', dark: 'Dark' })
const DAYS = numberOf('days')
const DESKTOP_ONLY = desktop ? '' : ' This takes effect in the desktop app only.'

/** The repositories that the shared schedule starts. One counts until it is known to have its own. */
function useFollowers(): RepoStatus[] {
  const repos = useOverview().repos.filter(({ parentId, demo, machine }) => !parentId && !demo && !machine)
  const answers = useCalls(
    'settings.get',
    repos.map(({ id }) => ({ repoId: id })),
  )
  return repos.filter((_, index) => !answers[index]?.data?.settings.schedule)
}

function NightSettings({ bind }: Props): ReactElement {
  const followers = useFollowers()
  return (
    <>
      <Group title="Shared by all repositories">
        <TextSetting<number>
          bound={bind('concurrency')}
          codec={NUMBER}
          label="Agents at a time"
          help="Each lane counts as one. The others queue, and take turns between iterations."
        />
        <TextSetting
          bound={bind('maxCostUsd')}
          codec={DOLLARS}
          label="Budget for a night"
          help="Counts the cost that agents report."
          placeholder="No limit"
        />
        <TextSetting
          bound={bind('maxTokens')}
          codec={TOKENS}
          label="Tokens for a night"
          help="Such as 20M."
          placeholder="No limit"
        />
        <TextSetting
          bound={bind('until')}
          codec={CLOCK}
          label="Nothing new after"
          help="A local time. Iterations in hand may finish."
          placeholder="No deadline"
        />
        <TextSetting<number>
          bound={bind('quotaReservePercent')}
          codec={numberOf('%')}
          label="Quota to leave for me"
          help="Loops wait before they would use it, where the agent reports its quota."
        />
        <TextSetting<number>
          bound={bind('staggerMs')}
          codec={SECONDS}
          label="Gap between resuming loops"
          help="After a usage limit, so that they do not all hit it again at once."
        />
      </Group>
      <Group title="While you sleep">
        <ScheduleSetting
          bound={bind('schedule')}
          repos={followers}
          fallback={null}
          label="Schedule"
          help="Starts every repository that has open tasks and no schedule of its own."
        />
        <SwitchSetting
          bound={bind('keepAwake')}
          label="Keep this machine awake"
          help="While there is work or a wait for quota. It cannot prevent sleep from a closed lid or an empty battery, and cannot wake the machine for a schedule."
        />
      </Group>
    </>
  )
}

function AppSettings({ bind }: Props): ReactElement {
  return (
    <Group title="App">
      <SelectSetting bound={bind('theme')} label="Theme" options={THEMES} />
      <SwitchSetting
        bound={bind('launchAtLogin')}
        label="Launch at login"
        help={`So that schedules start without you.${DESKTOP_ONLY}`}
      />
      <TextSetting
        bound={bind('editor')}
        codec={TEXT}
        mono
        label="Editor command"
        help="Opens a file from a diff. {file} and {line} are filled in."
        placeholder="code -g {file}:{line}"
      />
      <Diagnostics />
    </Group>
  )
}

function StorageSettings({ bind }: Props): ReactElement {
  return (
    <>
      <Group title="Old transcripts">
        <TextSetting
          bound={bind('compressAfterDays')}
          codec={DAYS}
          label="Compress after"
          help="They can still be read and searched."
          placeholder="Never"
        />
        <TextSetting
          bound={bind('pruneAfterDays')}
          codec={DAYS}
          label="Delete after"
          help="Verdicts and commits stay."
          placeholder="Never"
        />
      </Group>
      <DiskUsePanel />
    </>
  )
}

function MachineSettings({ bind }: Props): ReactElement {
  const { machines } = useOverview()
  return (
    <Group title="Machines">
      <TextSetting<string[]>
        bound={bind('machines')}
        codec={ENTRIES}
        label="Hosts"
        help={`As you would give them to ssh, which must log in without asking. The repositories of their engines appear beside yours.${DESKTOP_ONLY}`}
        placeholder="me@build-box"
      />
      {machines.map(({ host, connected, problem }) => (
        <Setting key={host} label={host} help={problem}>
          <Mark tone={connected ? 'running' : 'attention'} icon={connected ? Check : Unplug}>
            {connected ? 'Connected' : 'Not connected'}
          </Mark>
        </Setting>
      ))}
    </Group>
  )
}

export function GlobalSettingsPage(): ReactElement {
  const bind = useBindings<GlobalSettings>('global', useOverview().settings, GlobalSettings.shape, saveGlobalSettings)
  const sections = [
    { id: 'night', title: 'The night', icon: MoonStar, content: <NightSettings bind={bind} /> },
    { id: 'notifications', title: 'Notifications', icon: Bell, content: <NoticeSettings bind={bind} /> },
    { id: 'phone', title: 'Phone', icon: Smartphone, content: <PhoneSettings bind={bind} /> },
    { id: 'agents', title: 'Agents', icon: Bot, content: <ToolsPanel /> },
    { id: 'machines', title: 'Machines', icon: Server, content: <MachineSettings bind={bind} /> },
    { id: 'storage', title: 'Storage', icon: HardDrive, content: <StorageSettings bind={bind} /> },
    { id: 'app', title: 'App', icon: SlidersHorizontal, content: <AppSettings bind={bind} /> },
  ]
  return (
    <Page>
      <PageHeader title="Settings" />
      <SettingsLayout
        sections={sections}
        note="Changes are saved as you make them. Each repository has further settings on its own page."
      />
    </Page>
  )
}
