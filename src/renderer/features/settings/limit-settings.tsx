import type { ReactElement } from 'react'
import type { RepoSettings } from '@shared/model/settings'
import { RepoStatus } from '@shared/model/status'
import { useOverview } from '../../client'
import { CLOCK, DOLLARS, MINUTES, NUMBER, numberOf, SECONDS, TOKENS } from './codecs'
import { TextSetting } from './controls'
import { ScheduleSetting } from './schedule-setting'
import { Group } from './settings-layout'
import type { Bind } from './use-bindings'

const NONE = 'No limit'
const ITERATIONS = numberOf('iterations')

export function LimitSettings({ bind, proposed }: { bind: Bind<RepoSettings>; proposed: number }): ReactElement {
  return (
    <>
      <Group title="For each run">
        <TextSetting
          bound={bind('maxIterations')}
          codec={NUMBER}
          label="Iteration cap"
          help="When empty, the open tasks plus a quarter."
          placeholder={`${proposed} at present`}
        />
        <TextSetting
          bound={bind('maxCostUsd')}
          codec={DOLLARS}
          label="Budget"
          help="Only for an agent that reports its cost."
          placeholder={NONE}
        />
        <TextSetting
          bound={bind('maxTokens')}
          codec={TOKENS}
          label="Token budget"
          help="Such as 500k or 2M."
          placeholder={NONE}
        />
        <TextSetting
          bound={bind('until')}
          codec={CLOCK}
          label="Nothing new after"
          help="A local time. The iteration in hand may finish."
          placeholder="No deadline"
        />
        <TextSetting bound={bind('maxCallsPerHour')} codec={NUMBER} label="Agent calls an hour" placeholder={NONE} />
      </Group>
      <Group title="For each task and iteration">
        <TextSetting<number>
          bound={bind('maxAttempts')}
          codec={NUMBER}
          label="Attempts at a task"
          help="Then its work is set aside and the task is parked for you."
        />
        <TextSetting<number>
          bound={bind('maxSubagents')}
          codec={NUMBER}
          label="Subagents in an iteration"
          help="Counted over all depths."
        />
      </Group>
    </>
  )
}

export function GuardSettings({ bind }: { bind: Bind<RepoSettings> }): ReactElement {
  return (
    <>
      <Group title="When the agent hangs">
        <TextSetting<number>
          bound={bind('timeoutMs')}
          codec={MINUTES}
          label="Longest iteration"
          help="Time that the machine sleeps does not count."
        />
        <TextSetting<number> bound={bind('idleTimeoutMs')} codec={MINUTES} label="Longest silence" />
        <TextSetting<number>
          bound={bind('resultGraceMs')}
          codec={SECONDS}
          label="Time to exit after its final answer"
          help="It is then ended, and its work still counts."
        />
        <TextSetting<number>
          bound={bind('stopGraceMs')}
          codec={SECONDS}
          label="Time to exit after Stop"
          help="Whatever is left is then killed."
        />
      </Group>
      <Group title="When it goes in circles">
        <TextSetting<number>
          bound={bind('breakerNoProgress')}
          codec={ITERATIONS}
          label="Break off without progress after"
        />
        <TextSetting<number>
          bound={bind('breakerSameError')}
          codec={ITERATIONS}
          label="Break off at the same error after"
        />
        <TextSetting<number>
          bound={bind('cooldownMs')}
          codec={MINUTES}
          label="Cool-down"
          help="After it, the loop tries once more."
        />
      </Group>
      <Group title="When the provider says no">
        <TextSetting<number>
          bound={bind('limitWaitMs')}
          codec={MINUTES}
          label="Wait at a usage limit"
          help="Used when the agent does not say when the limit resets."
        />
        <TextSetting<number>
          bound={bind('backoffMs')}
          codec={SECONDS}
          label="First wait at an overload"
          help="Each further wait is longer."
        />
      </Group>
    </>
  )
}

export function TurnSettings({ bind, repo }: { bind: Bind<RepoSettings>; repo: RepoStatus }): ReactElement {
  const shared = useOverview().settings.schedule
  return (
    <Group title="Schedule and queue">
      <ScheduleSetting
        bound={bind('schedule')}
        repos={[repo]}
        fallback={repo.parentId || repo.demo || repo.machine ? null : shared}
        label="A schedule of its own"
        help="Otherwise it follows the schedule for all repositories, if you set one."
      />
      <TextSetting<number>
        bound={bind('priority')}
        codec={NUMBER}
        label="Priority"
        help="From -100 to 100. When repositories queue, the higher goes first."
      />
    </Group>
  )
}
