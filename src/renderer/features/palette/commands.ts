import {
  ArrowRight,
  Clapperboard,
  FolderGit2,
  GitBranchPlus,
  Keyboard,
  ListChecks,
  Plus,
  SquareTerminal,
  SunMoon,
  type LucideIcon,
} from 'lucide-react'
import type { RepoStatus } from '@shared/model/status'
import { routes, type RepoTab } from '@shared/routes'
import { client } from '../../client'
import { REPO_TABS } from '../../repo-route'
import { navigate } from '../../router'
import { openShell } from '../consoles/store'
import { startDemo } from '../demo/demo'
import { openPreflight } from '../preflight/store'
import { controlsOf, controlsOfAll } from '../repos/run-controls'
import { openRepoDialog } from '../repos/store'
import { PLACES } from './shortcuts'
import { openShortcuts } from './store'

export interface Command {
  label: string
  icon: LucideIcon
  /** The repository that it acts on. */
  subject?: string
  keys?: string
  perform: () => unknown
}

function commandsFor(repo: RepoStatus): Command[] {
  const tabs = Object.entries(REPO_TABS).map(([tab, label]) => ({
    label,
    icon: ArrowRight,
    perform: () => navigate(routes.repo(repo.id, tab as RepoTab)),
  }))
  return [
    ...controlsOf(repo),
    { label: 'Preflight', icon: ListChecks, perform: () => openPreflight(repo.id) },
    { label: 'Open a shell', icon: SquareTerminal, perform: () => openShell(repo.id) },
    { label: 'New worktree', icon: GitBranchPlus, perform: () => openRepoDialog('worktree', repo.id) },
    ...tabs,
  ].map((command) => ({ ...command, subject: repo.name }))
}

/** The commands that hold every typed word. Those of repositories other than the open one appear once something is typed. */
export function findCommands(text: string, repos: RepoStatus[], openId: string | undefined): Command[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean)
  const themes = (['light', 'dark', 'system'] as const).map((theme) => ({
    label: `Use the ${theme} theme`,
    icon: SunMoon,
    perform: () => client.call('settings.setGlobal', { settings: { theme } }),
  }))
  const commands: Command[] = [
    ...PLACES.map(({ key, label, route }) => ({
      label,
      icon: ArrowRight,
      keys: `G then ${key}`,
      perform: () => navigate(route),
    })),
    ...repos.map((repo) => ({ label: repo.name, icon: FolderGit2, perform: () => navigate(routes.repo(repo.id)) })),
    ...repos.filter((repo) => repo.id === openId).flatMap(commandsFor),
    ...controlsOfAll(repos),
    { label: 'Preflight all', icon: ListChecks, perform: () => openPreflight() },
    { label: 'Add a repository', icon: Plus, perform: () => navigate(routes.add) },
    { label: 'Try the demo', icon: Clapperboard, perform: startDemo },
    ...themes,
    { label: 'Keyboard shortcuts', icon: Keyboard, keys: '?', perform: openShortcuts },
    ...repos.filter((repo) => words.length > 0 && repo.id !== openId).flatMap(commandsFor),
  ]
  return commands.filter(({ label, subject = '' }) =>
    words.every((word) => `${label} ${subject}`.toLowerCase().includes(word)),
  )
}
