import type { RepoSettings } from '@shared/model/settings'

type Described = Pick<RepoSettings, 'sandbox' | 'allowHosts' | 'allowRead' | 'allowLocalBinding'>

const LOCAL_PORT = /^(localhost|127\.0\.0\.1):\d+$/

/** What an agent should know of its sandbox, a sentence or two each, so that it does not learn it by failing. */
export function describeSandbox(settings: Described, platform: NodeJS.Platform = process.platform): string[] {
  if (settings.sandbox === 'none') return []
  const readable = settings.allowRead.length > 0 ? ` You can also read ${settings.allowRead.join(', ')}.` : ''
  return [
    `You are in a sandbox. You can write to this repository, $HOME and the temporary folder; the user's own home is hidden.${readable}`,
    '$HOME lasts between iterations. Leave package caches in their default places, never in the repository.',
    ...hosts(settings),
    ...(settings.sandbox === 'builtin' ? builtinLimits(settings, platform) : []),
    'You cannot change the sandbox. If it blocks the task, report the host, port or path that you need.',
  ]
}

function hosts({ sandbox, allowHosts }: Described): string[] {
  if (sandbox === 'container' || allowHosts.includes('*')) return []
  const named = allowHosts.filter((host) => !LOCAL_PORT.test(host))
  const reachable = ["the user's package registries", ...named].join(', ')
  return [`The network goes through a proxy that allows ${reachable}. Other hosts are refused, so do not retry them.`]
}

function builtinLimits({ allowHosts, allowLocalBinding }: Described, platform: NodeJS.Platform): string[] {
  const ports = allowHosts.filter((host) => LOCAL_PORT.test(host)).join(', ')
  const tools = "System and user toolchains, and git's config and hooks, are read-only. There is no sudo."
  if (platform !== 'darwin') {
    const outside = ports ? `Of the user's own servers, you can reach ${ports}.` : "The user's own servers are closed."
    return [`localhost is yours alone, so you can start servers on it. ${outside}`, tools]
  }
  const closed = `You cannot connect to ports on localhost, even to a server that you start${ports && `, except ${ports}`}.`
  return [
    allowLocalBinding ? 'localhost is shared with the user, so start servers on a free port.' : closed,
    `${tools} Use $TMPDIR, not /tmp. ps and Chromium cannot run.`,
    'If pnpm reports an unexpected store, run `pnpm install` first.',
  ]
}
