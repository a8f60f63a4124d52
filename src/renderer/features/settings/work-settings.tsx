import type { ReactElement } from 'react'
import type { Mode, RepoSettings } from '@shared/model/settings'
import { Callout, type Option } from '../../ui'
import { LINES, MINUTES, TEXT } from './codecs'
import { SelectSetting, SettingInput, SwitchSetting, TextSetting, useSwitchOff } from './controls'
import { IssueSettings } from './issue-settings'
import { ProtectedPaths } from './protected-paths'
import { Group } from './settings-layout'
import styles from './settings.module.css'
import type { Bind } from './use-bindings'

const MODES: Option<Mode>[] = [
  { value: 'implement', label: 'Implement', description: 'Build what the tasks describe' },
  { value: 'refactor', label: 'Refactor', description: 'Improve the code without changing what it does' },
  { value: 'review', label: 'Review', description: 'Look for faults' },
  { value: 'test', label: 'Test', description: 'Add the tests that are missing' },
]

const ON_BLOCK: Option<RepoSettings['onBlock']>[] = [
  { value: 'stop', label: 'Stop and wait for me' },
  { value: 'continue', label: 'Continue with other tasks' },
]

export function CheckSettings({
  bind,
  repoId,
  detected,
}: {
  bind: Bind<RepoSettings>
  repoId: string
  detected: string[]
}): ReactElement {
  const checks = bind('checks')
  const setOwn = useSwitchOff(checks, detected)
  const commands = (
    <div className={styles.stack}>
      {checks.value ? (
        <SettingInput bound={checks} codec={LINES} label="Check commands" placeholder="One command a line" />
      ) : (
        detected.map((command) => <code key={command}>$ {command}</code>)
      )}
      {(checks.value ?? detected).length === 0 && (
        <Callout tone="attention">With no checks, work is kept but nothing can be verified.</Callout>
      )}
    </div>
  )
  return (
    <>
      <Group title="Checks">
        <SwitchSetting
          bound={{ value: checks.value === null, save: (detect) => setOwn(!detect) }}
          label="Detect the checks"
          help="Nightloop runs these itself after every iteration, and work is verified only when all pass. Switch off to write your own."
          below={commands}
        />
        <TextSetting<number> bound={bind('checkTimeoutMs')} codec={MINUTES} label="Time allowed for a check" />
        <TextSetting<string[]>
          bound={bind('testReports')}
          codec={LINES}
          label="Test reports"
          help="JUnit XML that a check writes, one path or glob on each line. Needed only for a runner that Nightloop does not know."
          placeholder="reports/junit.xml"
        />
      </Group>
      <Group title="Honest work">
        <ProtectedPaths bound={bind('protect')} repoId={repoId} />
        <SwitchSetting
          bound={bind('allowTestChanges')}
          label="Allow removing and skipping tests"
          help="Otherwise such an attempt is rejected. You can also allow it for a single task."
        />
        <SwitchSetting
          bound={bind('proveTests')}
          label="Make new tests earn their pass"
          help="Runs them on the code from before the iteration, and flags those that already passed there."
        />
        <TextSetting<string | null>
          bound={bind('heldOut')}
          codec={TEXT}
          label="Held-out tests"
          help="A folder outside the repository, laid out as the project is. The agent learns only the names of tests that fail. Only a sandbox can hide it."
          placeholder="../held-out"
        />
      </Group>
    </>
  )
}

export function PlanSettings({
  bind,
  proposedSetUp,
}: {
  bind: Bind<RepoSettings>
  proposedSetUp?: string | null
}): ReactElement {
  return (
    <>
      <Group title="Plan">
        <TextSetting
          bound={bind('plan')}
          codec={TEXT}
          mono
          label="Plan file"
          help="Relative to the repository."
          placeholder="Found by itself"
        />
        <TextSetting
          bound={bind('prompt')}
          codec={TEXT}
          mono
          label="Prompt file"
          help="Read afresh for each iteration."
          placeholder="The plan’s own"
        />
        <SelectSetting bound={bind('mode')} label="Kind of work" options={MODES} />
        <TextSetting
          bound={bind('completionPromise')}
          codec={TEXT}
          mono
          label="Completion phrase"
          help="For a plan that is only a prompt: what the agent puts in its promise tag when all is done."
          placeholder="COMPLETE"
        />
        <SwitchSetting
          bound={bind('bySection')}
          label="A section in each iteration"
          help="For a list of many small tasks: the agent gets the open tasks under one heading, up to 15, and they are checked together."
        />
        <SelectSetting bound={bind('onBlock')} label="When the agent is blocked" options={ON_BLOCK} />
      </Group>
      <IssueSettings bind={bind} />
      <Group title="Branch">
        <SwitchSetting
          bound={bind('worktree')}
          label="Run in a worktree"
          help="The agent gets its own folder and branch, kept until you remove it. Otherwise it works in this checkout."
        />
        <TextSetting
          bound={bind('setupCommand')}
          codec={TEXT}
          mono
          label="Set-up command"
          help={`Run in a new worktree, and again when it or a lockfile changes.${proposedSetUp ? ` Left empty, it is ${proposedSetUp}.` : ''}`}
          placeholder={proposedSetUp ?? 'None'}
        />
        <TextSetting<string[]>
          bound={bind('copy')}
          codec={LINES}
          label="Ignored files to copy"
          help="A worktree gets these besides those in .worktreeinclude. One pattern a line, as in .gitignore."
          placeholder=".env"
        />
      </Group>
    </>
  )
}
