import type { ActiveRun, Overview } from './model/status'

export function goesOnByItself({ wait }: ActiveRun): boolean {
  return wait?.reason !== 'paused' && wait?.reason !== 'login'
}

/** Whether a loop on this machine is working, or will go on by itself. */
export function shouldStayAwake({ settings, repos }: Overview): boolean {
  return settings.keepAwake && repos.some(({ machine, run }) => machine === null && run && goesOnByItself(run))
}
